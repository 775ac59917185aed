package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Result;
import io.hivemask.bridge.Spans;
import io.hivemask.bridge.Texts;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Gathers a column's live values, and takes them across JNI together. */
final class ColumnEvaluator {
  private final Call call;
  private final PrimitiveTypeInfo type;
  private final int column;
  private final LiveRows live = new LiveRows();
  private final ResultWriter writer = new ResultWriter();
  private final Texts texts = new Texts();
  private final Spans spans = new Spans();
  private long[] integers = {};
  private int[] dates = {};
  private VectorExtractRow extractor;
  private ValueReader speller;

  ColumnEvaluator(Call call, TypeInfo type, int column) {
    this.call = call;
    this.type = (PrimitiveTypeInfo) type;
    this.column = column;
  }

  boolean belongsToThisThread() {
    return call.belongsToThisThread();
  }

  void evaluate(VectorizedRowBatch batch, ColumnVector output) throws HiveException {
    ColumnVector input = batch.cols[column];
    if (!live.find(batch, input, output)) {
      return;
    }
    switch (type.getPrimitiveCategory()) {
      case STRING:
      case VARCHAR:
      case CHAR:
      case BINARY:
        evaluateBytes((BytesColumnVector) input, output);
        break;
      case BYTE:
      case SHORT:
      case INT:
      case LONG:
        writer.write(evaluateIntegers(((LongColumnVector) input).vector), live, 0, output);
        break;
      case DATE:
        writer.write(evaluateDates(((LongColumnVector) input).vector), live, 0, output);
        break;
      default:
        writer.write(evaluateSpelledByHive(batch), live, 0, output);
    }
  }

  private void evaluateBytes(BytesColumnVector input, ColumnVector output) {
    int first = live.rows[0];
    // Hive may leave an empty value's array null.
    if (live.count == 1 && input.length[first] > 0) {
      int length = call.evaluate(input.vector[first], input.start[first], input.length[first]);
      writer.writeOne(call, length, first, output);
    } else if (live.isDense
        && texts.setIfOneRun(input.vector, input.start, input.length, live.count)) {
      writer.write(call.evaluate(texts), live, 0, output);
    } else if (spans.set(input.vector, input.start, input.length, live.rows, live.count)) {
      writer.write(call.evaluate(spans), live, 0, output);
    } else {
      gatherOneByOne(input, output);
    }
  }

  private void gatherOneByOne(BytesColumnVector input, ColumnVector output) {
    int written = 0;
    for (int i = 0; i < live.count; i++) {
      int row = live.rows[i];
      if (!texts.hasRoomFor(input.length[row])) {
        Result part = call.evaluate(texts);
        writer.write(part, live, written, output);
        part.releaseBytes();
        written = i;
      }
      texts.add(input.vector[row], input.start[row], input.length[row]);
    }
    writer.write(call.evaluate(texts), live, written, output);
  }

  private Result evaluateIntegers(long[] vector) {
    if (live.isDense) {
      return call.evaluateIntegers(vector, live.count);
    }
    if (integers.length < live.count) {
      integers = new long[vector.length];
    }
    for (int i = 0; i < live.count; i++) {
      integers[i] = vector[live.rows[i]];
    }
    return call.evaluateIntegers(integers, live.count);
  }

  private Result evaluateDates(long[] vector) {
    if (dates.length < live.count) {
      dates = new int[vector.length];
    }
    for (int i = 0; i < live.count; i++) {
      dates[i] = (int) vector[live.rows[i]];
    }
    return call.evaluateDates(dates, live.count);
  }

  /** DOUBLE, DECIMAL, TIMESTAMP and the rest, whose spelling differs between Hive's versions. */
  private Result evaluateSpelledByHive(VectorizedRowBatch batch) throws HiveException {
    if (extractor == null) {
      extractor = new VectorExtractRow();
      extractor.init(new TypeInfo[] {type}, new int[] {column});
      speller = new ValueReader(TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type));
    }
    Object[] value = new Object[1];
    for (int i = 0; i < live.count; i++) {
      extractor.extractRow(batch, live.rows[i], value);
      int length = speller.read(value[0]) ? speller.length : 0;
      texts.addCopy(speller.bytes, 0, length);
    }
    return call.evaluate(texts);
  }
}
