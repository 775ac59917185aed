package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Forks;
import io.hivemask.bridge.Input;
import io.hivemask.bridge.Plan;
import io.hivemask.bridge.Result;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Takes a batch's live rows across JNI together. */
final class ColumnEvaluator {
  private final Forks calls;
  private final int[] columns;
  private final VectorReader[] readers;
  private final Input[] inputs;
  private final LiveRows live = new LiveRows();
  private final ResultWriter writer = new ResultWriter();

  ColumnEvaluator(Plan plan, TypeInfo[] types, int[] columns) {
    this.columns = columns;
    calls = plan.open(Arrays.stream(types).map(HiveType::name).toArray(String[]::new));
    readers = new VectorReader[columns.length];
    Arrays.setAll(readers, i -> new VectorReader(types[i], columns[i]));
    inputs = new Input[columns.length];
  }

  void evaluate(VectorizedRowBatch batch, ColumnVector output) throws HiveException {
    Call call = calls.forThisThread();
    if (live.find(batch, columns, output) && !evaluateLoneText(call, batch, output)) {
      evaluatePart(call, batch, 0, live.count, output);
    }
  }

  private boolean evaluateLoneText(Call call, VectorizedRowBatch batch, ColumnVector output) {
    if (live.count > 1
        || columns.length > 1
        || !(batch.cols[columns[0]] instanceof BytesColumnVector)) {
      return false;
    }
    BytesColumnVector input = (BytesColumnVector) batch.cols[columns[0]];
    int row = live.rows[0];
    // Hive may leave an empty value's array null.
    if (input.length[row] == 0) {
      return false;
    }
    int length = call.evaluate(input.vector[row], input.start[row], input.length[row]);
    writer.writeOne(call, length, row, output);
    return true;
  }

  private void evaluatePart(
      Call call, VectorizedRowBatch batch, int first, int count, ColumnVector output)
      throws HiveException {
    for (int i = 0; i < readers.length; i++) {
      inputs[i] = readers[i].gather(batch, live, first, count);
      if (inputs[i] == null) {
        evaluatePart(call, batch, first, count / 2, output);
        evaluatePart(call, batch, first + count / 2, count - count / 2, output);
        return;
      }
    }
    Result result = call.evaluate(inputs);
    writer.write(result, live, first, output);
    if (first + count < live.count) {
      result.releaseBytes();
    }
  }
}
