package io.hivemask.jdbc;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;

/**
 * Files on the cluster, by URI. Modes are octal. Loaded only when used, as Hadoop may be absent.
 */
final class Storage {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Configuration CONFIGURATION = new Configuration();

  private Storage() {}

  /** Returns null if there is no such file. */
  static Map<String, Object> status(String uri) throws IOException {
    try {
      return describe(system(uri).getFileStatus(new Path(uri)));
    } catch (FileNotFoundException absent) {
      return null;
    }
  }

  static List<Object> list(String uri) throws IOException {
    List<Object> entries = new ArrayList<>();
    for (FileStatus entry : system(uri).listStatus(new Path(uri))) {
      entries.add(describe(entry));
    }
    return entries;
  }

  static Object mkdir(String uri, String mode) throws IOException {
    if (!FileSystem.mkdirs(system(uri), new Path(uri), permission(mode))) {
      throw new IOException("cannot make " + uri);
    }
    return null;
  }

  static Object create(String uri, String mode, byte[] content) throws IOException {
    return write(uri, mode, new ByteArrayInputStream(content));
  }

  static Object upload(String uri, String mode, String localFile) throws IOException {
    try (InputStream content = new FileInputStream(localFile)) {
      return write(uri, mode, content);
    }
  }

  /** Readers see the old file or the new one, never none. */
  static Object rename(String from, String to, boolean overwrite) throws IOException {
    Path source = new Path(from);
    Path target = new Path(to);
    FileContext.getFileContext(system(from).getUri(), CONFIGURATION)
        .rename(source, target, overwrite ? Rename.OVERWRITE : Rename.NONE);
    return null;
  }

  /** Deletes a file, never a folder with something in it. */
  static boolean delete(String uri) throws IOException {
    return system(uri).delete(new Path(uri), false);
  }

  static Object grant(String uri, String acl) throws IOException {
    system(uri).modifyAclEntries(new Path(uri), AclEntry.parseAclSpec(acl, true));
    return null;
  }

  private static Object write(String uri, String mode, InputStream content) throws IOException {
    FileSystem system = system(uri);
    Path path = new Path(uri);
    try (OutputStream file =
        system.create(
            path,
            permission(mode),
            false,
            BUFFER_BYTES,
            system.getDefaultReplication(path),
            system.getDefaultBlockSize(path),
            null)) {
      // The site's umask has had its say; the mode must be exact before any content is there.
      system.setPermission(path, permission(mode));
      IOUtils.copyBytes(content, file, BUFFER_BYTES, false);
    }
    return null;
  }

  private static FileSystem system(String uri) throws IOException {
    FileSystem system = new Path(uri).getFileSystem(CONFIGURATION);
    // Without checksum files, which would go stale when other tools replace a local file.
    return system instanceof LocalFileSystem ? ((LocalFileSystem) system).getRaw() : system;
  }

  private static FsPermission permission(String mode) {
    return new FsPermission(Short.parseShort(mode, 8));
  }

  private static Map<String, Object> describe(FileStatus status) {
    Map<String, Object> entry = new LinkedHashMap<>();
    entry.put("name", status.getPath().getName());
    entry.put("owner", status.getOwner());
    return entry;
  }
}
