package peers;

import harness.ByBatch;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * replace_sensitive on bytes, over a whole batch, with no allocation. It does less than hivemask:
 * no NULLs, cleaning, UTF-8 check or search for numbers left in clear.
 */
public final class TunedMask implements ByBatch.Loop {
  private final byte[] buffer = new byte[1 << 20];

  public TunedMask(List<String> options) {}

  @Override
  public void evaluate(VectorizedRowBatch batch) {
    BytesColumnVector in = (BytesColumnVector) batch.cols[0];
    BytesColumnVector out = (BytesColumnVector) batch.cols[1];
    int at = 0;
    for (int row = 0; row < batch.size; row++) {
      byte[] bytes = in.vector[row];
      int start = in.start[row];
      int length = in.length[row];
      int kept = length;
      int stars = at + 3;
      if (!isMobile(bytes, start, length)) {
        for (int dropped = 0; dropped < 4; ) {
          dropped += (bytes[start + --kept] & 0xC0) == 0x80 ? 0 : 1;
        }
        stars = at + kept;
        length = kept + 4;
      }
      System.arraycopy(bytes, start, buffer, at, kept);
      buffer[stars] = buffer[stars + 1] = buffer[stars + 2] = buffer[stars + 3] = '*';
      if (out.vector[row] != buffer) {
        out.vector[row] = buffer;
      }
      out.start[row] = at;
      out.length[row] = length;
      at += length;
    }
  }

  private static boolean isMobile(byte[] bytes, int start, int length) {
    if (length != 11 || bytes[start] != '1' || bytes[start + 1] < '3') {
      return false;
    }
    int outside = 0;
    for (int i = 1; i < 11; i++) {
      outside |= (bytes[start + i] - '0') | ('9' - bytes[start + i]);
    }
    return outside >= 0;
  }
}
