import io.hivemask.bridge.Call;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Host;
import io.hivemask.bridge.Numbers;
import io.hivemask.bridge.Result;
import io.hivemask.bridge.Texts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Base64;

/**
 * Calls functions through the jar alone, with no Hive. A line in holds a name, a value in Base64
 * and options. A line out holds the result as a row, and as the last of batches of several sizes.
 */
public final class Calls {
  public static void main(String[] arguments) throws Exception {
    Host host =
        new Host() {
          @Override
          protected String[] list(String path) {
            return null;
          }

          @Override
          protected byte[] read(String path, int limit) throws IOException {
            Path file = Paths.get(arguments[1]).resolve(Paths.get(path).getFileName());
            if (file.endsWith("default")) {
              return arguments[0].getBytes("UTF-8");
            }
            return Files.exists(file) ? Files.readAllBytes(file) : null;
          }
        };
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split("\t", -1);
      byte[] value = Base64.getDecoder().decode(words[1]);
      String[] options = Arrays.copyOfRange(words, 2, words.length);
      try (Call call = Call.function(words[0], options, "/home", host)) {
        int length = call.evaluate(value, 0, value.length);
        byte[] alone = new byte[Math.max(length, 0)];
        call.copyRow(alone, alone.length);
        StringBuilder out = new StringBuilder(spelt(alone, 0, length));
        for (int rows : new int[] {1, 17, 300}) {
          Texts values = new Texts();
          for (int row = 0; row < rows; row++) {
            values.add(value, 0, value.length);
          }
          Result result = call.evaluate(values);
          out.append('\t');
          out.append(spelt(result.bytes(), result.start(0, rows - 1), result.length(0, rows - 1)));
        }
        System.out.println(out);
      }
      for (String type : new String[] {"BIGINT", "DATE"}) {
        try (Call call = Call.function(words[0], options, "/home", host, type)) {
          call.evaluate(Long.MIN_VALUE);
          Numbers numbers = new Numbers(1);
          numbers.set(new long[] {Long.MIN_VALUE, Integer.MAX_VALUE, 13428282152L}, 3);
          call.evaluate(numbers);
        } catch (HivemaskException refusal) {
          if (!refusal.getMessage().contains(type)) {
            throw refusal;
          }
        }
      }
    }
  }

  private static String spelt(byte[] bytes, int start, int length) {
    return length < 0
        ? "NULL"
        : Base64.getEncoder().encodeToString(Arrays.copyOfRange(bytes, start, start + length));
  }
}
