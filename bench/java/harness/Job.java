package harness;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/** One line of Race's input, as JSON. */
public final class Job {
  /** A value a line, {@code \N} for NULL. Contender i's answers go to this name plus ".i". */
  public String file;

  public String type = "string";
  public int batchSize = 1024;
  public int selectOneIn = 1;

  /** Whether values lie out of order in their array, as a dictionary-encoded column's do. */
  public boolean isScattered;

  /** With more, the answer is two times of the first contender: alone, and in this many threads. */
  public int threads = 1;

  public List<Entrant> contenders;

  Contender enter(Entrant entrant) throws Exception {
    List<String> values = Files.readAllLines(Paths.get(file));
    values.replaceAll(value -> value.equals("\\N") ? null : value);
    Class<?> function = Class.forName(entrant.className);
    if (GenericUDTF.class.isAssignableFrom(function)) {
      return new ByDocument(function, entrant.options, values);
    }
    if (entrant.mode.equals("batch") || ByBatch.Loop.class.isAssignableFrom(function)) {
      return new ByBatch(this, function, entrant.options, values);
    }
    return new ByRow(type, function, entrant.options, values);
  }

  /** A Hive function and how to call it. */
  public static final class Entrant {
    public String mode;
    public String className;
    public List<String> options;
  }
}
