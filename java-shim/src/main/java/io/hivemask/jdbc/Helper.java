package io.hivemask.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The hivemask program's way to the site's own JDBC driver and file system.
 *
 * <p>A request is one line of standard input: a verb and its arguments, URL-encoded and separated
 * by tabs. Each gets one line of JSON on standard output, {@code {"ok": ...}} or {@code {"error":
 * {"causes": [{"class": ..., "message": ...}], "state": ...}}}. The end of the input cancels the
 * running query, so that none outlives the program.
 *
 * <p>{@code ping} and {@code knock} do not wait their turn. Each is echoed once the server answers.
 */
public final class Helper {
  private static final int MOST_CAUSES = 16;

  private final Database database = new Database();

  private Helper() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream answers = System.out;
    // Whatever the driver prints must not pass for an answer.
    System.setOut(System.err);
    Helper helper = new Helper();
    Runtime.getRuntime().addShutdownHook(new Thread(helper.database::hangUp));
    ExecutorService worker = Executors.newSingleThreadExecutor();
    try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      StringBuilder line = new StringBuilder();
      // Not readLine: half a request, from a program that was killed, must never run.
      for (int next = requests.read(); next >= 0; next = requests.read()) {
        if (next != '\n') {
          line.append((char) next);
          continue;
        }
        String request = line.toString();
        line.setLength(0);
        if (request.equals("ping") || request.equals("knock")) {
          new Thread(() -> say(answers, helper.probe(request))).start();
        } else {
          worker.execute(() -> say(answers, Json.of(helper.answer(request))));
        }
      }
    } finally {
      worker.shutdown();
      System.exit(0);
    }
  }

  private static void say(PrintStream answers, String line) {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    answers.write(bytes, 0, bytes.length);
    answers.flush();
  }

  private String probe(String verb) {
    try {
      if (verb.equals("ping")) {
        database.ping();
      } else {
        database.knock();
      }
    } catch (SQLException refusal) {
      // That is an answer too. If the session is lost, its own request will say so.
    }
    return verb;
  }

  private Map<String, Object> answer(String request) {
    try {
      List<String> fields = new ArrayList<>();
      for (String field : request.split("\t", -1)) {
        fields.add(URLDecoder.decode(field, "UTF-8"));
      }
      return Collections.singletonMap("ok", perform(fields.remove(0), fields));
    } catch (Throwable failure) {
      return Collections.singletonMap("error", describe(failure));
    }
  }

  private Object perform(String verb, List<String> with) throws IOException, SQLException {
    switch (verb) {
      case "login":
        return Login.kerberos(with.get(0), with.get(1));
      case "connect":
        return database.connect(with.get(0), with.get(1), with.get(2));
      case "sql":
        return database.execute(with.get(0));
      case "all":
        return database.executeAll(with);
      case "exists":
        return Storage.exists(with.get(0));
      case "permissions":
        return Storage.permissions(with.get(0));
      case "list":
        return Storage.list(with.get(0));
      case "read":
        return Storage.read(with.get(0), Integer.parseInt(with.get(1)));
      case "user":
        return Storage.user();
      case "own":
        return Storage.own(with.get(0), with.get(1), with.get(2), with.get(3));
      case "measure":
        return Listing.measure(with);
      case "mkdir":
        return Storage.mkdir(with.get(0), with.get(1));
      case "begin":
        return Storage.begin(with.get(0), with.get(1));
      case "finish":
        return Storage.finish(with.get(0), with.get(1).getBytes(UTF_8));
      case "upload":
        return Storage.upload(with.get(0), with.get(1), with.get(2));
      case "rename":
        return Storage.rename(with.get(0), with.get(1), Boolean.parseBoolean(with.get(2)));
      case "delete":
        return Storage.delete(with.get(0));
      case "grant":
        return Storage.grant(with.get(0), with.get(1));
      default:
        throw new IllegalArgumentException("unknown request " + verb);
    }
  }

  private static Map<String, Object> describe(Throwable failure) {
    List<Object> causes = new ArrayList<>();
    for (Throwable at = failure; at != null && causes.size() < MOST_CAUSES; at = at.getCause()) {
      Map<String, Object> cause = new LinkedHashMap<>();
      cause.put("class", at.getClass().getName());
      cause.put("message", at.getMessage());
      causes.add(cause);
    }
    Map<String, Object> error = new LinkedHashMap<>();
    error.put("causes", causes);
    error.put(
        "state", failure instanceof SQLException ? ((SQLException) failure).getSQLState() : null);
    return error;
  }
}
