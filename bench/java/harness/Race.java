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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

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
    List<String> values = Files.readAllLines(Paths.get(job.file));
    values.replaceAll(value -> value.equals("\\N") ? null : value);
    List<Contender> contenders = new ArrayList<>();
    for (Job.Entrant entrant : job.contenders) {
      Contender contender = enter(job, entrant, values);
      Files.write(Paths.get(job.file + "." + contenders.size()), contender.answers());
      time(contender, WARM_UP_NANOS);
      contenders.add(contender);
    }
    double[] best = new double[contenders.size()];
    Arrays.fill(best, Double.MAX_VALUE);
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < best.length; i++) {
        best[i] = Math.min(best[i], time(contenders.get(i), ROUND_NANOS));
      }
    }
    if (job.threads > 1) {
      best[0] = timeInThreads(job, values);
    }
    return best;
  }

  private static Contender enter(Job job, Job.Entrant entrant, List<String> values)
      throws Exception {
    Class<?> type = Class.forName(entrant.className);
    if (GenericUDTF.class.isAssignableFrom(type)) {
      return new ByDocument(type, entrant.options, values);
    }
    if (entrant.mode.equals("batch") || ByBatch.Loop.class.isAssignableFrom(type)) {
      return new ByBatch(job, type, entrant.options, values);
    }
    return new ByRow(job.type, type, entrant.options, values);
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

  /** The first contender in several threads at once, each with a call and input of its own. */
  private static double timeInThreads(Job job, List<String> values) throws Exception {
    List<ExecutorService> threads = new ArrayList<>();
    List<Contender> contenders = new ArrayList<>();
    for (int i = 0; i < job.threads; i++) {
      threads.add(Executors.newSingleThreadExecutor());
      contenders.add(enter(job, job.contenders.get(0), values));
    }
    double mostPerNano = 0;
    for (int round = 0; round < ROUNDS; round++) {
      List<Future<Double>> times = new ArrayList<>();
      for (int i = 0; i < job.threads; i++) {
        Contender contender = contenders.get(i);
        times.add(threads.get(i).submit(() -> time(contender, 4 * ROUND_NANOS)));
      }
      double perNano = 0;
      for (Future<Double> time : times) {
        perNano += 1 / time.get();
      }
      mostPerNano = Math.max(mostPerNano, perNano);
    }
    threads.forEach(ExecutorService::shutdown);
    return 1 / mostPerNano;
  }
}
