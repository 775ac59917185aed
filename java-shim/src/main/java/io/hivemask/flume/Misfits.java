package io.hivemask.flume;

import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;

/** Counts the lines that did not fit, and logs them at a limited rate. */
final class Misfits {
  private static final long INTERVAL = TimeUnit.SECONDS.toNanos(10);

  private final Logger log;
  private long total;
  private long logged;
  private long nextLog = System.nanoTime();
  private String lastReason;
  private boolean dropped;

  Misfits(Logger log) {
    this.log = log;
  }

  void count(String reason, boolean wasDropped) {
    total++;
    lastReason = reason;
    dropped = wasDropped;
  }

  void logIfDue() {
    if (total > logged && System.nanoTime() - nextLog >= 0) {
      log();
    }
  }

  void log() {
    if (total > logged) {
      log.warn(
          "hivemask: {} {} more lines that did not fit, {} since the start. The last: {}",
          dropped ? "dropped" : "starred",
          total - logged,
          total,
          lastReason);
      logged = total;
      nextLog = System.nanoTime() + INTERVAL;
    }
  }
}
