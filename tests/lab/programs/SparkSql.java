import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonMap;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark SQL behind the JDBC helper's protocol, configured by system properties. */
public final class SparkSql {
  private SparkSql() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream out = System.out;
    System.setOut(System.err);
    SparkSession spark = SparkSession.builder().appName("lab").enableHiveSupport().getOrCreate();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    ObjectMapper json = new ObjectMapper();
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String sql = URLDecoder.decode(line.split("\t")[1], "UTF-8");
      out.write(json.writeValueAsBytes(answer(spark, sql)));
      out.println();
    }
    spark.stop();
    System.exit(0);
  }

  private static Object answer(SparkSession spark, String sql) {
    try {
      return singletonMap("ok", table(spark.sql(sql)));
    } catch (Throwable failure) {
      List<Object> causes = new ArrayList<>();
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        causes.add(singletonMap("message", cause.toString()));
      }
      return singletonMap("error", singletonMap("causes", causes));
    }
  }

  private static Object table(Dataset<Row> result) {
    List<Object[]> rows = new ArrayList<>();
    for (Row row : result.collectAsList()) {
      IntStream columns = IntStream.range(0, row.size());
      rows.add(columns.mapToObj(column -> Objects.toString(row.get(column), null)).toArray());
    }
    Map<String, Object> table = new HashMap<>();
    table.put("columns", result.columns());
    table.put("rows", rows);
    return table;
  }
}
