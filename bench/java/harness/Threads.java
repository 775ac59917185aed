package harness;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Times a contender in one thread and in several, each with a call and input of its own. */
final class Threads {
  private static final long ROUND_NANOS = 15_000_000;
  private static final int ROUNDS = 60;

  private final List<ExecutorService> threads = new ArrayList<>();
  private final List<Contender> contenders = new ArrayList<>();

  private Threads() {}

  /** The nanoseconds a value of the first contender alone, and in all the job's threads. */
  static double[] time(Job job) throws Exception {
    Threads all = new Threads();
    for (int i = 0; i < job.threads; i++) {
      all.threads.add(Executors.newSingleThreadExecutor());
      all.contenders.add(job.enter(job.contenders.get(0)));
    }
    double[] best = {Double.MAX_VALUE, Double.MAX_VALUE};
    for (int round = 0; round < ROUNDS; round++) {
      best[0] = Math.min(best[0], all.round(1));
      best[1] = Math.min(best[1], all.round(job.threads));
    }
    all.threads.forEach(ExecutorService::shutdown);
    return best;
  }

  /** By the wall clock, so threads that do not run side by side gain nothing. */
  private double round(int count) throws Exception {
    long started = System.nanoTime();
    List<Future<Long>> counts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Contender contender = contenders.get(i);
      counts.add(threads.get(i).submit(() -> valuesUntil(contender, started + ROUND_NANOS)));
    }
    long values = 0;
    for (Future<Long> done : counts) {
      values += done.get();
    }
    return (double) (System.nanoTime() - started) / values;
  }

  private static long valuesUntil(Contender contender, long deadline) throws Exception {
    long values = 0;
    long sum = 0;
    do {
      sum += contender.pass();
      values += contender.size();
    } while (System.nanoTime() - deadline < 0);
    Race.sink = sum;
    return values;
  }
}
