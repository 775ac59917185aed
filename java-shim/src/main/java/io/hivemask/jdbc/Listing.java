package io.hivemask.jdbc;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Sums up the files that Hive would read in a folder. */
final class Listing {
  private long files;
  private long bytes;
  private long newest;

  private Listing() {}

  /** For each folder its files, bytes and newest time of change, or null if it is not there. */
  static List<Object> measure(List<String> folders) throws IOException {
    List<Object> sums = new ArrayList<>();
    for (String folder : folders) {
      FileSystem system = Storage.system(folder);
      FileStatus[] entries;
      try {
        entries = system.listStatus(new Path(folder));
      } catch (FileNotFoundException absent) {
        sums.add(null);
        continue;
      }
      Listing sum = new Listing();
      sum.add(system, entries);
      sums.add(Arrays.asList(sum.files, sum.bytes, sum.newest));
    }
    return sums;
  }

  private void add(FileSystem system, FileStatus[] entries) throws IOException {
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (name.startsWith("_") || name.startsWith(".")) {
        continue;
      }
      if (entry.isDirectory()) {
        add(system, system.listStatus(entry.getPath()));
      } else {
        files++;
        bytes += entry.getLen();
        newest = Math.max(newest, entry.getModificationTime());
      }
    }
  }
}
