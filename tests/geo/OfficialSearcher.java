import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import org.lionsoul.ip2region.DataBlock;
import org.lionsoul.ip2region.DbConfig;
import org.lionsoul.ip2region.DbSearcher;
import org.lionsoul.ip2region.xdb.Searcher;
import org.lionsoul.ip2region.xdb.Version;

/** Prints the official searcher's record, or an empty line, for each address on standard input. */
public final class OfficialSearcher {
  private interface Search {
    String record(String address) throws Exception;
  }

  private OfficialSearcher() {}

  /** Takes "legacy" or "xdb", and the database's path. */
  public static void main(String[] arguments) throws Exception {
    Search search = arguments[0].equals("legacy") ? legacy(arguments[1]) : xdb(arguments[1]);
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Writer out = new BufferedWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
    for (String address = in.readLine(); address != null; address = in.readLine()) {
      out.write(search.record(address));
      out.write('\n');
    }
    out.flush();
  }

  private static Search legacy(String path) throws Exception {
    DbSearcher searcher = new DbSearcher(new DbConfig(), Files.readAllBytes(Paths.get(path)));
    return address -> {
      DataBlock block = searcher.memorySearch(address);
      return block == null ? "" : block.getRegion();
    };
  }

  private static Search xdb(String path) throws Exception {
    Version version = Version.fromHeader(Searcher.loadHeaderFromFile(path));
    return Searcher.newWithBuffer(version, Searcher.loadContentFromFile(path))::search;
  }
}
