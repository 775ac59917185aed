import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Many JDBC clients at once. Arguments: the URL and the number of threads.
 *
 * <p>Each line of input is one connection's statements, separated by tabs. One that starts with
 * "MILLISECONDS!" is cancelled after that long. Each line of output has, for each statement, the
 * sum of its first column, "cancelled", or the error.
 */
public final class Clients {
  private static final ScheduledExecutorService CANCELLER = Executors.newScheduledThreadPool(8);

  private Clients() {}

  public static void main(String[] arguments) throws Exception {
    List<Callable<String>> clients = new ArrayList<>();
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> clients.add(() -> session(arguments[0], line.split("\t"))));
    ExecutorService threads = Executors.newFixedThreadPool(Integer.parseInt(arguments[1]));
    try {
      for (Future<String> answers : threads.invokeAll(clients)) {
        System.out.println(answers.get());
      }
    } finally {
      threads.shutdownNow();
      CANCELLER.shutdownNow();
    }
  }

  private static String session(String url, String[] statements) throws SQLException {
    List<String> answers = new ArrayList<>();
    try (Connection connection =
        DriverManager.getConnection(url, System.getProperty("user.name"), "")) {
      for (String sql : statements) {
        answers.add(answer(connection, sql.split("(?<=^\\d{1,9})!")));
      }
    }
    return String.join("\t", answers);
  }

  private static String answer(Connection connection, String[] delayAndSql) {
    AtomicBoolean cancelled = new AtomicBoolean();
    try (Statement statement = connection.createStatement()) {
      if (delayAndSql.length > 1) {
        Callable<Void> cancel =
            () -> {
              cancelled.set(true);
              statement.cancel();
              return null;
            };
        CANCELLER.schedule(cancel, Long.parseLong(delayAndSql[0]), TimeUnit.MILLISECONDS);
      }
      long sum = 0;
      if (statement.execute(delayAndSql[delayAndSql.length - 1])) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          sum += rows.getLong(1);
        }
      }
      return cancelled.get() ? "cancelled" : Long.toString(sum);
    } catch (SQLException failure) {
      return cancelled.get() ? "cancelled" : failure.toString().replaceAll("\\s+", " ");
    }
  }
}
