package io.hivemask.hive;

import io.hivemask.bridge.HivemaskException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * The server's own configuration, as no session can change it. Otherwise a reader of a masked view
 * could swap in a key of their own.
 */
final class ServerSettings {
  private static final String HOME = "hivemask.home";
  private static final String DEFAULT_HOME = "/apps/hivemask";

  private static Configuration fromFiles;

  private ServerSettings() {}

  static String home() {
    String home = fromFiles().getTrimmed(HOME, DEFAULT_HOME);
    SessionState session = SessionState.get();
    if (session != null && !home.equals(session.getConf().getTrimmed(HOME, home))) {
      throw new HivemaskException(
          "hivemask: "
              + HOME
              + " is read from the server's hive-site.xml, and a session cannot SET it."
              + " Reconnect, or set it back to "
              + home);
    }
    return home;
  }

  static String defaultFileSystem() {
    return FileSystem.getDefaultUri(fromFiles()).toString();
  }

  /** What file systems are opened with. A task may have no site files, but has its job's. */
  static Configuration forFileSystems() {
    MapredContext task = MapredContext.get();
    return task != null ? task.getJobConf() : fromFiles();
  }

  private static synchronized Configuration fromFiles() {
    if (fromFiles == null) {
      fromFiles = new HiveConf();
    }
    return fromFiles;
  }
}
