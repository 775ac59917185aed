package io.hivemask.bridge;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/**
 * Loads the native library once per process and build.
 *
 * <p>Each HiveServer2 session has its own class loader, and a library belongs to one loader. So the
 * first session publishes a {@link Registrar} in the platform's MBean server, the one place that
 * all loaders see, and later sessions have it link their own {@link Call}.
 */
final class Library {
  private static final String FOLDER_PROPERTY = "hivemask.tmpdir";

  private static boolean linked;

  private Library() {}

  /** Not a static initialiser, where a failure's cause would hide behind NoClassDefFoundError. */
  static synchronized void link() {
    if (linked) {
      return;
    }
    try {
      String folder = "native/" + platform();
      byte[] hash = Resources.read(folder + "/build");
      if (hash == null) {
        throw new HivemaskException(
            "hivemask: this jar has no native library for "
                + platform()
                + ". The released jar runs on Linux, x86_64 and aarch64");
      }
      String build = new String(hash, StandardCharsets.US_ASCII).trim();
      ObjectName name = new ObjectName("io.hivemask:type=Library,build=" + build);
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      // An interned string is a lock that every class loader shares.
      synchronized (name.getCanonicalName().intern()) {
        if (!server.isRegistered(name)) {
          load(Resources.read(folder + "/libhivemask.so"));
          server.registerMBean(new StandardMBean(new Registrar(), Consumer.class), name);
        }
      }
      server.invoke(name, "accept", new Object[] {Call.class}, new String[] {"java.lang.Object"});
      linked = true;
    } catch (IOException | JMException e) {
      throw new HivemaskException("hivemask: cannot load the native library: " + e, e);
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
  }

  /** The temporary folder is often noexec, so the working and home folders are tried too. */
  private static void load(byte[] library) {
    String[] properties =
        System.getProperty(FOLDER_PROPERTY) != null
            ? new String[] {FOLDER_PROPERTY}
            : new String[] {"java.io.tmpdir", "user.dir", "user.home"};
    List<String> failures = new ArrayList<>();
    for (String property : properties) {
      try {
        loadFrom(Paths.get(System.getProperty(property)), library);
        return;
      } catch (IOException | UnsatisfiedLinkError e) {
        failures.add(e.toString());
      }
    }
    throw new HivemaskException(
        "hivemask: cannot load the native library. Start the JVM with -D"
            + FOLDER_PROPERTY
            + "=FOLDER, a folder that is writable and not mounted noexec. Tried: "
            + failures);
  }

  private static void loadFrom(Path folder, byte[] library) throws IOException {
    // Readable by its owner alone, under a name that nobody can guess.
    Path file = Files.createTempFile(folder, "libhivemask", ".so");
    try {
      Files.write(file, library);
      System.load(file.toAbsolutePath().toString());
    } finally {
      file.toFile().delete();
    }
  }
}
