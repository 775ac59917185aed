package peers;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.lionsoul.ip2region.xdb.LongByteArray;
import org.lionsoul.ip2region.xdb.Searcher;
import org.lionsoul.ip2region.xdb.Version;

/** ip2region's own searcher, all in memory. The options are a field's name and the file. */
public final class OfficialSearcher extends StringUdf {
  private static final Map<String, LongByteArray> FILES = new HashMap<>();

  @Override
  Logic logic(String[] options) throws Exception {
    LongByteArray file = load(options[1]);
    Version version = Version.fromHeader(Searcher.loadHeaderFromBuffer(file));
    Searcher searcher = Searcher.newWithBuffer(version, file);
    if (options[0].equals("record")) {
      return searcher::search;
    }
    if (options[0].equals("all")) {
      return ip -> format(searcher.search(ip));
    }
    int field = Arrays.asList("country", "area", "province", "city", "isp").indexOf(options[0]);
    return ip -> {
      String value = searcher.search(ip).split("\\|", -1)[field];
      return known(value).isEmpty() ? null : value;
    };
  }

  /** For the layout country|area|province|city|isp. */
  static String format(String record) {
    String[] fields = record.replace(",", "").split("\\|", -1);
    return known(fields[0])
        + ','
        + known(fields[2])
        + ','
        + known(fields[3])
        + ','
        + known(fields[4]);
  }

  private static String known(String field) {
    return field.equals("0") ? "" : field;
  }

  private static synchronized LongByteArray load(String path) throws IOException {
    if (!FILES.containsKey(path)) {
      FILES.put(path, Searcher.loadContentFromFile(path));
    }
    return FILES.get(path);
  }
}
