package io.hivemask.hadoop;

import static java.lang.invoke.MethodType.methodType;

import io.hivemask.bridge.HivemaskException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/** Spark's configuration, by reflection, because Hive has no Spark to link to. */
public final class SparkSettings {
  private static final String SPARK = "org.apache.spark.";

  /**
   * getMethod loads every type that a class's methods name, and PySpark lacks some of SparkEnv's.
   */
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private SparkSettings() {}

  /** The site files and spark.hadoop.*, on the driver or an executor. Null outside Spark. */
  static Configuration forHadoop() {
    try {
      Object environment = current("SparkEnv");
      if (environment == null) {
        return null;
      }
      Object settings =
          call(LOOKUP.bind(environment, "conf", methodType(Class.forName(SPARK + "SparkConf"))));
      Object hadoop = current("deploy.SparkHadoopUtil");
      return (Configuration)
          hadoop
              .getClass()
              .getMethod("newConfiguration", settings.getClass())
              .invoke(hadoop, settings);
    } catch (ReflectiveOperationException e) {
      throw unreadable(e);
    }
  }

  public static boolean isSpark() {
    try {
      return current("SparkEnv") != null;
    } catch (ReflectiveOperationException e) {
      throw unreadable(e);
    }
  }

  public static boolean isCalledBySparkSql() {
    return Arrays.stream(new Throwable().getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".sql.hive.HiveGenericUDFEvaluator"));
  }

  /**
   * The zone in which a call with such a result sees its first input, or null for the JVM's. Dates
   * are moved and rounded as the session shows them. Tokens were always made in the JVM's zone.
   */
  public static ZoneId zoneFor(String resultType) {
    String name = resultType.equals("TIMESTAMP") ? ofSession("spark.sql.session.timeZone") : null;
    try {
      return name == null
          ? null
          : (ZoneId)
              Class.forName("org.apache.spark.sql.catalyst.util.DateTimeUtils")
                  .getMethod("getZoneId", String.class)
                  .invoke(null, name);
    } catch (ReflectiveOperationException e) {
      throw unreadable(e);
    }
  }

  /** What the SQL session has for a setting. Null if nothing, or outside Spark SQL. */
  static String ofSession(String name) {
    try {
      Object session = isSpark() ? current("sql.internal.SQLConf") : null;
      if (session == null) {
        return null;
      }
      return (String)
          session
              .getClass()
              .getMethod("getConfString", String.class, String.class)
              .invoke(session, name, null);
    } catch (ReflectiveOperationException e) {
      throw unreadable(e);
    }
  }

  private static Object current(String className) throws ReflectiveOperationException {
    try {
      Class<?> type = Class.forName(SPARK + className);
      return call(LOOKUP.findStatic(type, "get", methodType(type)));
    } catch (ClassNotFoundException | NoClassDefFoundError absent) {
      return null;
    }
  }

  private static Object call(MethodHandle getter) throws InvocationTargetException {
    try {
      return getter.invoke();
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new InvocationTargetException(e);
    }
  }

  private static HivemaskException unreadable(ReflectiveOperationException cause) {
    return new HivemaskException("hivemask: cannot read Spark's configuration: " + cause, cause);
  }
}
