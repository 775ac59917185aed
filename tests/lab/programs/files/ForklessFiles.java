import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.security.Principal;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local files, with system calls for their modes. Maven's artifacts lack Hadoop's native
 * library, without which it starts chmod, ls or readlink for each file: half of a small query's
 * time.
 */
public final class ForklessFiles extends LocalFileSystem {
  public ForklessFiles() {
    super(new Raw());
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
      Files.setAttribute(pathToFile(path).toPath(), "unix:mode", (int) permission.toShort());
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      FileStatus lazy = super.getFileStatus(path);
      Map<String, Object> unix;
      try {
        unix = Files.readAttributes(pathToFile(path).toPath(), "unix:mode,owner,group");
      } catch (NoSuchFileException gone) {
        throw new FileNotFoundException(gone.getMessage());
      }
      return new FileStatus(
          lazy.getLen(),
          lazy.isDirectory(),
          lazy.getReplication(),
          lazy.getBlockSize(),
          lazy.getModificationTime(),
          lazy.getAccessTime(),
          new FsPermission(((Integer) unix.get("mode")).shortValue()),
          ((Principal) unix.get("owner")).getName(),
          ((Principal) unix.get("group")).getName(),
          lazy.getPath());
    }

    @Override
    public FileStatus getFileLinkStatus(Path path) throws IOException {
      boolean isLink = Files.isSymbolicLink(pathToFile(path).toPath());
      return isLink ? super.getFileLinkStatus(path) : getFileStatus(path);
    }
  }
}
