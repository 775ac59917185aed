package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Result;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;

/** Puts results into Hive's column, text by reference. */
final class ResultWriter {
  private int[] starts = {};
  private int[] lengths = {};

  /** Writes the results of the live rows from number {@code first} on. */
  void write(Result result, LiveRows live, int first, ColumnVector output) {
    int count = result.rows();
    if (live.isDense && first == 0 && !result.hasNulls() && output instanceof BytesColumnVector) {
      BytesColumnVector texts = (BytesColumnVector) output;
      result.copySpans(0, texts.start, texts.length);
      byte[][] arrays = texts.vector;
      byte[] bytes = result.bytes();
      for (int row = 0; row < count; row++) {
        refer(arrays, row, bytes);
      }
      return;
    }
    if (starts.length < count) {
      starts = new int[output.isNull.length];
      lengths = new int[starts.length];
    }
    result.copySpans(0, starts, lengths);
    if (result.hasNulls()) {
      output.noNulls = false;
      for (int i = 0; i < count; i++) {
        output.isNull[live.rows[first + i]] = lengths[i] < 0;
        lengths[i] = Math.max(lengths[i], 0);
      }
    }
    if (output instanceof BytesColumnVector) {
      writeTexts(result.bytes(), live.rows, first, count, (BytesColumnVector) output);
      return;
    }
    for (int i = 0; i < count; i++) {
      int row = live.rows[first + i];
      int start = starts[i];
      if (lengths[i] >= Long.BYTES) {
        long last = result.longAt(start + lengths[i] - Long.BYTES);
        HiveType.setInVector(output, row, result.longAt(start), last);
      } else if (output instanceof LongColumnVector) {
        ((LongColumnVector) output).vector[row] = lengths[i] == 0 ? 0 : result.bytes()[start];
      }
    }
  }

  /** Writes the result of a lone text, as when a column repeats. */
  void writeOne(Call call, int length, int row, ColumnVector output) {
    if (length < 0) {
      output.noNulls = false;
      output.isNull[row] = true;
    }
    if (output instanceof BytesColumnVector) {
      byte[] bytes = new byte[Math.max(length, 0)];
      call.copyRow(bytes, bytes.length);
      ((BytesColumnVector) output).setRef(row, bytes, 0, bytes.length);
    } else {
      ((LongColumnVector) output).vector[row] = length > 0 && call.isRowTrue() ? 1 : 0;
    }
  }

  private void writeTexts(byte[] bytes, int[] rows, int first, int count, BytesColumnVector texts) {
    for (int i = 0; i < count; i++) {
      int row = rows[first + i];
      refer(texts.vector, row, bytes);
      texts.start[row] = starts[i];
      texts.length[row] = lengths[i];
    }
  }

  /** Skipping a store that changes nothing skips the collector's write barrier. */
  private static void refer(byte[][] arrays, int row, byte[] bytes) {
    if (arrays[row] != bytes) {
      arrays[row] = bytes;
    }
  }
}
