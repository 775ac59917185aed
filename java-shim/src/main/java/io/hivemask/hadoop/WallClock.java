package io.hivemask.hadoop;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.Timestamp;

/**
 * Dates and times as the host shows them, counted from 1970-01-01. Hive has classes of its own from
 * 3.1 on. Before that, and in Spark, they are java.sql's, in the JVM's calendar. A null zone is the
 * JVM's.
 */
public final class WallClock {
  /** 1900-01-03. Before about then, only the JVM's zone gives back what Spark put in. */
  private static final long FIRST_ZONED_SECOND = -2_208_816_000L;

  private WallClock() {}

  @SuppressWarnings("deprecation")
  public static long days(Object date) {
    if (date instanceof java.util.Date) {
      // Not toLocalDate, which throws on a leap day that only the Julian calendar has.
      java.util.Date old = (java.util.Date) date;
      return LocalDate.of(1900 + old.getYear(), 1 + old.getMonth(), 1).toEpochDay()
          + old.getDate()
          - 1;
    }
    return ((Date) date).toEpochDay();
  }

  @SuppressWarnings("deprecation")
  public static long seconds(Object timestamp, ZoneId zone) {
    if (timestamp instanceof java.sql.Timestamp) {
      java.sql.Timestamp old = (java.sql.Timestamp) timestamp;
      if (zone != null && old.getTime() / 1000 >= FIRST_ZONED_SECOND) {
        return LocalDateTime.ofInstant(old.toInstant(), zone).toEpochSecond(ZoneOffset.UTC);
      }
      return ((days(old) * 24 + old.getHours()) * 60 + old.getMinutes()) * 60 + old.getSeconds();
    }
    return ((Timestamp) timestamp).toEpochSecond();
  }

  public static int nanoseconds(Object timestamp) {
    return timestamp instanceof java.sql.Timestamp
        ? ((java.sql.Timestamp) timestamp).getNanos()
        : ((Timestamp) timestamp).getNanos();
  }

  public static Object date(Class<?> type, long days) {
    if (type == java.sql.Date.class) {
      return java.sql.Date.valueOf(LocalDate.ofEpochDay(days));
    }
    return Date.ofEpochDay((int) days);
  }

  public static Object timestamp(Class<?> type, long seconds, int nanoseconds, ZoneId zone) {
    if (type == java.sql.Timestamp.class) {
      LocalDateTime shown = LocalDateTime.ofEpochSecond(seconds, nanoseconds, ZoneOffset.UTC);
      return zone != null && seconds >= FIRST_ZONED_SECOND
          ? java.sql.Timestamp.from(shown.atZone(zone).toInstant())
          : java.sql.Timestamp.valueOf(shown);
    }
    return Timestamp.ofEpochSecond(seconds, nanoseconds);
  }
}
