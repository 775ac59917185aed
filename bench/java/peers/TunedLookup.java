package peers;

import harness.ByBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * ip2region on bytes, over a whole batch, with a compact index and results formatted beforehand and
 * handed back by reference. It trusts that each value is a plain IPv4 address.
 */
public final class TunedLookup implements ByBatch.Loop {
  private static final int SEGMENT = 14;

  private final int[] firstOfBlock = new int[(1 << 16) + 1];
  private final char[] starts;
  private final byte[][] results;

  public TunedLookup(List<String> options) throws IOException {
    byte[] bytes = Files.readAllBytes(Paths.get(options.get(0)));
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int first = file.getInt(8);
    starts = new char[(file.getInt(12) - first) / SEGMENT + 1];
    results = new byte[starts.length][];
    Map<String, byte[]> formatted = new HashMap<>();
    for (int i = 0, at = first; i < starts.length; i++, at += SEGMENT) {
      // An xdb's segments never cross a /16.
      starts[i] = file.getChar(at);
      firstOfBlock[file.getChar(at + 2) + 1] = i + 1;
      String record =
          new String(bytes, file.getInt(at + 10), file.getChar(at + 8), StandardCharsets.UTF_8);
      results[i] =
          formatted.computeIfAbsent(
              record, key -> OfficialSearcher.format(key).getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  public void evaluate(VectorizedRowBatch batch) {
    BytesColumnVector in = (BytesColumnVector) batch.cols[0];
    BytesColumnVector out = (BytesColumnVector) batch.cols[1];
    for (int row = 0; row < batch.size; row++) {
      byte[] result = results[find(parse(in.vector[row], in.start[row], in.length[row]))];
      out.vector[row] = result;
      out.start[row] = 0;
      out.length[row] = result.length;
    }
  }

  private static int parse(byte[] bytes, int start, int length) {
    int address = 0;
    int part = 0;
    for (int i = start; i < start + length; i++) {
      if (bytes[i] == '.') {
        address = address << 8 | part;
        part = 0;
      } else {
        part = 10 * part + bytes[i] - '0';
      }
    }
    return address << 8 | part;
  }

  private int find(int address) {
    int found = firstOfBlock[address >>> 16];
    for (int size = firstOfBlock[(address >>> 16) + 1] - found; size > 1; size -= size >> 1) {
      found += (size >> 1) & (starts[found + (size >> 1)] - (address & 0xFFFF) - 1) >> 31;
    }
    return found;
  }
}
