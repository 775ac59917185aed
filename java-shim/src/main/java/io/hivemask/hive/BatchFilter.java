package io.hivemask.hive;

import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** A BOOLEAN function as a condition of WHERE: it has no output column, and drops rows instead. */
public abstract class BatchFilter extends BatchFunction {
  private static final long serialVersionUID = 1L;

  private transient LongColumnVector truths;

  @Override
  final VectorExpressionDescriptor.Mode mode() {
    return VectorExpressionDescriptor.Mode.FILTER;
  }

  @Override
  final void apply(ColumnEvaluator function, VectorizedRowBatch batch) throws HiveException {
    if (truths == null || truths.vector.length < batch.selected.length) {
      truths = new LongColumnVector(batch.selected.length);
    }
    function.evaluate(batch, truths);
    int kept = 0;
    for (int i = 0; i < batch.size; i++) {
      int row = batch.selectedInUse ? batch.selected[i] : i;
      int slot = truths.isRepeating ? 0 : row;
      batch.selected[kept] = row;
      kept += !truths.isNull[slot] && truths.vector[slot] != 0 ? 1 : 0;
    }
    batch.selectedInUse |= kept < batch.size;
    batch.size = kept;
  }
}
