package io.hivemask.bridge;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;

/** Reads the files that the jar carries. */
final class Resources {
  private Resources() {}

  /** Null if the jar has no such file. */
  static byte[] read(String name) throws IOException {
    URL url = Resources.class.getResource("/io/hivemask/" + name);
    if (url == null) {
      return null;
    }
    URLConnection connection = url.openConnection();
    // A cached jar is shared between sessions, and closed when any one of them ends.
    connection.setUseCaches(false);
    try (DataInputStream in = new DataInputStream(connection.getInputStream())) {
      byte[] bytes = new byte[connection.getContentLength()];
      in.readFully(bytes);
      return bytes;
    }
  }
}
