package harness;

import java.util.List;

/** One line of Race's input, as JSON. */
public final class Job {
  /** A value a line, {@code \N} for NULL. Contender i's answers go to this name plus ".i". */
  public String file;

  public String type = "string";
  public int batchSize = 1024;
  public int selectOneIn = 1;

  /** Whether values lie out of order in their array, as a dictionary-encoded column's do. */
  public boolean isScattered;

  public int threads = 1;
  public List<Entrant> contenders;

  /** A Hive function and how to call it. */
  public static final class Entrant {
    public String mode;
    public String className;
    public List<String> options;
  }
}
