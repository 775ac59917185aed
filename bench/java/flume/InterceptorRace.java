package flume;

import io.hivemask.flume.MaskInterceptor;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.flume.Context;
import org.apache.flume.Event;
import org.apache.flume.event.EventBuilder;
import org.apache.flume.interceptor.Interceptor;

/**
 * Reads jobs, and prints the nanoseconds an event of hivemask's interceptor and, if the job has
 * `indexs`, of the plain one. A job is a file and key=value settings, separated by tabs. Contender
 * i's answers go to the file's name plus ".i".
 */
public final class InterceptorRace {
  private static final int BATCH = 100;
  private static final long WARM_UP_NANOS = 400_000_000;
  private static final long ROUND_NANOS = 15_000_000;
  private static final int ROUNDS = 30;

  static volatile Object sink;

  private InterceptorRace() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t");
      Context settings = new Context();
      Arrays.stream(words).skip(1).map(w -> w.split("=", 2)).forEach(p -> settings.put(p[0], p[1]));
      Interceptor.Builder builder = new MaskInterceptor.Builder();
      builder.configure(settings);
      List<Interceptor> contenders = new ArrayList<>(Arrays.asList(builder.build()));
      if (settings.containsKey("indexs")) {
        contenders.add(new PlainInterceptor(settings));
      }
      System.out.println(Arrays.toString(race(words[0], contenders)));
    }
  }

  private static double[] race(String file, List<Interceptor> contenders) throws Exception {
    List<List<Event>> batches = new ArrayList<>();
    List<String> lines = Files.readAllLines(Paths.get(file));
    for (int i = 0; i < lines.size(); i++) {
      if (i % BATCH == 0) {
        batches.add(new ArrayList<>());
      }
      batches.get(i / BATCH).add(EventBuilder.withBody(lines.get(i), StandardCharsets.UTF_8));
    }
    double[] best = new double[contenders.size()];
    for (int i = 0; i < best.length; i++) {
      List<String> answers = new ArrayList<>();
      for (List<Event> batch : batches) {
        for (Event event : contenders.get(i).intercept(batch)) {
          answers.add(new String(event.getBody(), StandardCharsets.UTF_8));
        }
      }
      Files.write(Paths.get(file + "." + i), answers);
      best[i] = time(contenders.get(i), batches, WARM_UP_NANOS) / lines.size();
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < best.length; i++) {
        best[i] = Math.min(best[i], time(contenders.get(i), batches, ROUND_NANOS) / lines.size());
      }
    }
    return best;
  }

  /** The nanoseconds of the quickest pass over the batches, which leaves out garbage collection. */
  private static double time(Interceptor interceptor, List<List<Event>> batches, long nanos) {
    long now = System.nanoTime();
    long end = now + nanos;
    long best = Long.MAX_VALUE;
    do {
      long started = now;
      for (List<Event> batch : batches) {
        sink = interceptor.intercept(batch);
      }
      now = System.nanoTime();
      best = Math.min(best, now - started);
    } while (now < end);
    return best;
  }
}
