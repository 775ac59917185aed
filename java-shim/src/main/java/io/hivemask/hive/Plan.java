package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Host;
import java.io.Serializable;
import java.util.Arrays;

/**
 * A call as it was when the query compiled. It travels to the tasks inside the query plan, since
 * they cannot see the server's settings. It holds no key.
 */
final class Plan implements Serializable {
  private static final long serialVersionUID = 1L;

  private String name;
  private String[] options;
  private String home = "";
  private String defaultFileSystem;
  private String fingerprints;

  /** For Kryo. */
  Plan() {}

  /** Binds once, so that a missing key or database fails the query before any task starts. */
  Plan(Entry entry, String[] options) {
    this.name = entry.name;
    this.options = options;
    if (entry.readsFiles) {
      home = ServerSettings.home();
      defaultFileSystem = ServerSettings.defaultFileSystem();
    }
    try (Call call = bindAnyKey()) {
      fingerprints = call.note();
    }
  }

  boolean hasOptions(String[] others) {
    return Arrays.equals(options, others);
  }

  Call bind() {
    Call call = bindAnyKey();
    // A session's settings can point a task at other storage, and a key file can be replaced.
    if (!call.note().equals(fingerprints)) {
      call.close();
      throw new HivemaskException(
          "hivemask: the key of " + name + " is not the one that the query was compiled with");
    }
    return call;
  }

  private Call bindAnyKey() {
    Host host = defaultFileSystem == null ? new Host() : new HadoopHost(defaultFileSystem);
    return Call.function(name, options, home, host);
  }
}
