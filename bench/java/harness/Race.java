package harness;

import com.alibaba.fastjson2.JSON;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads jobs and prints each contender's nanoseconds a value. Contenders take turns in short rounds
 * and each keeps its best, so a noisy machine treats them alike. That leaves out most of the peers'
 * garbage collection.
 */
public final class Race {
  private static final long WARM_UP_NANOS = 400_000_000;
  private static final long ROUND_NANOS = 15_000_000;
  private static final int ROUNDS = 10;

  static volatile long sink;

  private Race() {}

  public static void main(String[] arguments) throws Exception {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      System.out.println(Arrays.toString(run(JSON.parseObject(line, Job.class))));
    }
  }

  private static double[] run(Job job) throws Exception {
    List<Contender> contenders = new ArrayList<>();
    for (Job.Entrant entrant : job.contenders) {
      Contender contender = job.enter(entrant);
      Files.write(Paths.get(job.file + "." + contenders.size()), contender.answers());
      time(contender, WARM_UP_NANOS);
      contenders.add(contender);
    }
    if (job.threads > 1) {
      return Threads.time(job);
    }
    double[] best = new double[contenders.size()];
    Arrays.fill(best, Double.MAX_VALUE);
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < best.length; i++) {
        best[i] = Math.min(best[i], time(contenders.get(i), ROUND_NANOS));
      }
    }
    return best;
  }

  private static double time(Contender contender, long nanos) throws Exception {
    long started = System.nanoTime();
    long passes = 0;
    long elapsed;
    do {
      sink += contender.pass();
      passes++;
      elapsed = System.nanoTime() - started;
    } while (elapsed < nanos);
    return (double) elapsed / passes / contender.size();
  }
}
