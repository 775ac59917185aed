package io.hivemask.hive;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** The rows of a batch that need evaluating: selected, not NULL, and only one if they repeat. */
final class LiveRows {
  int[] rows;
  int count;

  /** Whether they are simply 0, 1, 2 and so on. */
  boolean isDense;

  private int[] ascending = {};
  private int[] present = {};

  /** Also resets the output's flags, which come back stale. False if no row is live. */
  boolean find(VectorizedRowBatch batch, ColumnVector input, ColumnVector output) {
    int size = input.isRepeating ? 1 : batch.size;
    if (ascending.length < size) {
      ascending = new int[input.isNull.length];
      Arrays.setAll(ascending, row -> row);
      present = new int[ascending.length];
    }
    isDense = input.isRepeating || !batch.selectedInUse;
    int[] selected = isDense ? ascending : batch.selected;
    rows = selected;
    count = size;
    output.isRepeating = input.isRepeating;
    // Some operators read isNull even when noNulls is set, so none may be left over.
    if (input.noNulls && isDense) {
      Arrays.fill(output.isNull, 0, size, false);
    } else if (input.noNulls) {
      for (int i = 0; i < size; i++) {
        output.isNull[selected[i]] = false;
      }
    } else {
      dropNulls(selected, size, input.isNull, output.isNull);
    }
    output.noNulls = count == size;
    return count > 0;
  }

  private void dropNulls(int[] selected, int size, boolean[] inputIsNull, boolean[] outputIsNull) {
    int[] kept = present;
    int keptCount = 0;
    for (int i = 0; i < size; i++) {
      int row = selected[i];
      boolean isNull = inputIsNull[row];
      outputIsNull[row] = isNull;
      kept[keptCount] = row;
      // The JIT makes this arithmetic, not a branch: where NULLs fall cannot be predicted.
      keptCount += isNull ? 0 : 1;
    }
    rows = kept;
    count = keptCount;
    isDense &= keptCount == size;
  }
}
