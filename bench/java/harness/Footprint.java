package harness;

import com.alibaba.fastjson2.JSON;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Prints the bytes in use after some values, and after ten times as many. Arguments: a job and the
 * number of values. The heap must be resident from the start.
 */
public final class Footprint {
  private Footprint() {}

  public static void main(String[] arguments) throws Exception {
    Job job = JSON.parseObject(arguments[0], Job.class);
    long values = Long.parseLong(arguments[1]);
    Contender contender = job.enter(job.contenders.get(0));
    long done = 0;
    for (long goal : new long[] {values, 10 * values}) {
      for (; done < goal; done += contender.size()) {
        Race.sink += contender.pass();
      }
      System.out.println(inUse());
      // Keeps the contender from being collected while memory is read.
      Race.sink += contender.size();
    }
  }

  /** The live heap, and all that is resident beside the heap. */
  private static long inUse() throws IOException {
    System.gc();
    long free = Runtime.getRuntime().freeMemory();
    for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
      if (line.startsWith("RssAnon:")) {
        return 1024 * Long.parseLong(line.replaceAll("\\D", "")) - free;
      }
    }
    throw new IOException("this Linux does not tell RssAnon");
  }
}
