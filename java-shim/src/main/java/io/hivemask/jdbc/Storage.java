package io.hivemask.jdbc;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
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
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Files on the cluster, by URI. Modes are octal. Loaded only when used, as Hadoop may be absent.
 */
final class Storage {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Configuration CONFIGURATION = new Configuration();
  private static final Map<String, OutputStream> BEGUN = new HashMap<>();

  private Storage() {}

  static boolean exists(String uri) throws IOException {
    return system(uri).exists(new Path(uri));
  }

  /** Returns null if there is no such file. */
  static Map<String, Object> permissions(String uri) throws IOException {
    FileStatus status;
    try {
      status = system(uri).getFileStatus(new Path(uri));
    } catch (FileNotFoundException absent) {
      return null;
    }
    List<String> acl = new ArrayList<>();
    if (hasAcl(status)) {
      system(uri).getAclStatus(new Path(uri)).getEntries().forEach(it -> acl.add(it.toString()));
    }
    Map<String, Object> permissions = new LinkedHashMap<>();
    permissions.put("owner", status.getOwner());
    permissions.put("group", status.getGroup());
    permissions.put("mode", status.getPermission().toShort());
    permissions.put("acl", acl);
    return permissions;
  }

  static List<String> list(String uri) throws IOException {
    List<String> names = new ArrayList<>();
    for (FileStatus entry : system(uri).listStatus(new Path(uri))) {
      names.add(entry.getPath().getName());
    }
    return names;
  }

  /** The start of a text file. Returns null if there is no such file. */
  static String read(String uri, int limit) throws IOException {
    if (!exists(uri)) {
      return null;
    }
    byte[] text =
        new byte[(int) Math.min(system(uri).getFileStatus(new Path(uri)).getLen(), limit)];
    try (InputStream file = system(uri).open(new Path(uri))) {
      IOUtils.readFully(file, text, 0, text.length);
    }
    return new String(text, StandardCharsets.UTF_8);
  }

  /** Whom the file system takes this process for. */
  static String user() throws IOException {
    return UserGroupInformation.getCurrentUser().getUserName();
  }

  /** An empty owner or group stays as it is. */
  static Object own(String uri, String owner, String group, String mode) throws IOException {
    Path path = new Path(uri);
    if (!owner.isEmpty() || !group.isEmpty()) {
      system(uri).setOwner(path, owner.isEmpty() ? null : owner, group.isEmpty() ? null : group);
    }
    system(uri).setPermission(path, permission(mode));
    return null;
  }

  static Object mkdir(String uri, String mode) throws IOException {
    if (!FileSystem.mkdirs(system(uri), new Path(uri), permission(mode))) {
      throw new IOException("cannot make " + uri);
    }
    return null;
  }

  /** Makes an empty file and holds it open, so that it can be checked before it has content. */
  static Object begin(String uri, String mode) throws IOException {
    BEGUN.put(uri, create(uri, mode));
    return null;
  }

  static Object finish(String uri, byte[] content) throws IOException {
    try (OutputStream file = BEGUN.remove(uri)) {
      file.write(content);
    }
    return null;
  }

  static Object upload(String uri, String mode, String localFile) throws IOException {
    try (InputStream content = new FileInputStream(localFile);
        OutputStream file = create(uri, mode)) {
      IOUtils.copyBytes(content, file, BUFFER_BYTES, false);
    }
    return null;
  }

  /** Where renaming is atomic, readers see the old file or the new one, never none. */
  static Object rename(String from, String to, boolean overwrite) throws IOException {
    FileSystem system = system(from);
    Path source = new Path(from);
    Path target = new Path(to);
    try {
      FileContext.getFileContext(system.getUri(), CONFIGURATION)
          .rename(source, target, overwrite ? Rename.OVERWRITE : Rename.NONE);
    } catch (UnsupportedFileSystemException onlyFileSystem) {
      // Such as oss:// and cosn://. What FileSystem does with a target that exists varies.
      boolean isFree = !system.exists(target) || overwrite && system.delete(target, false);
      if (!isFree || !system.rename(source, target)) {
        throw new IOException("cannot rename it to " + to);
      }
    }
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

  private static OutputStream create(String uri, String mode) throws IOException {
    FileSystem system = system(uri);
    Path path = new Path(uri);
    OutputStream file =
        system.create(
            path,
            permission(mode),
            false,
            BUFFER_BYTES,
            system.getDefaultReplication(path),
            system.getDefaultBlockSize(path),
            null);
    // The folder's default ACL and the site's umask have had their say. The mode alone must count.
    if (system.exists(path) && hasAcl(system.getFileStatus(path))) {
      system.removeAcl(path);
    }
    system.setPermission(path, permission(mode));
    return file;
  }

  @SuppressWarnings("deprecation") // Hadoop 2 has no FileStatus.hasAcl.
  private static boolean hasAcl(FileStatus status) {
    return status.getPermission().getAclBit();
  }

  static FileSystem system(String uri) throws IOException {
    FileSystem system = new Path(uri).getFileSystem(CONFIGURATION);
    // Without checksum files, which would go stale when other tools replace a local file.
    return system instanceof LocalFileSystem ? ((LocalFileSystem) system).getRaw() : system;
  }

  private static FsPermission permission(String mode) {
    return new FsPermission(Short.parseShort(mode, 8));
  }
}
