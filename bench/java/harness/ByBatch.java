package harness;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.udf.VectorUDFAdaptor;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;

/** The expression that Hive's vectorizer picks, on batches laid out as ORC's reader leaves them. */
public final class ByBatch implements Contender {
  /** Reads a batch's column 0 and writes its column 1. */
  public interface Loop {
    void evaluate(VectorizedRowBatch batch) throws HiveException;
  }

  private static final SessionState SESSION = new SessionState(new HiveConf());

  private final List<VectorizedRowBatch> batches = new ArrayList<>();
  private final Loop loop;
  private final Random random = new Random(1);
  private ColumnVector output = new BytesColumnVector();
  private int size;

  ByBatch(Job job, Class<?> type, List<String> options, List<String> values) throws Exception {
    loop =
        Loop.class.isAssignableFrom(type)
            ? (Loop) type.getConstructor(List.class).newInstance(options)
            : vectorize(job, type, options);
    for (int first = 0; first < values.size(); first += job.batchSize) {
      List<String> part = values.subList(first, Math.min(first + job.batchSize, values.size()));
      VectorizedRowBatch batch = new VectorizedRowBatch(2, part.size());
      batch.cols[0] = job.type.equals("string") ? texts(part, job) : numbers(part, job.type);
      batch.cols[1] = output;
      if (job.selectOneIn > 1) {
        batch.selectedInUse = true;
        batch.selected =
            IntStream.range(0, part.size())
                .filter(row -> random.nextInt(job.selectOneIn) == 0)
                .toArray();
        batch.size = batch.selected.length;
      }
      size += batch.size;
      batches.add(batch);
    }
  }

  private Loop vectorize(Job job, Class<?> type, List<String> options) throws Exception {
    SessionState.setCurrentSessionState(SESSION);
    GenericUDF function = Calls.function(type);
    FunctionRegistry.registerTemporaryUDF(function.getUdfName(), type);
    ExprNodeGenericFuncDesc call =
        ExprNodeGenericFuncDesc.newInstance(function, Calls.arguments(job.type, options));
    VectorizationContext context =
        new VectorizationContext("bench", Arrays.asList(Calls.COLUMN), SESSION.getConf());
    context.setInitialTypeInfos(Arrays.asList(call.getChildren().get(0).getTypeInfo()));
    VectorExpression expression = context.getVectorExpression(call);
    SessionState.detachSession();
    if (expression instanceof VectorUDFAdaptor) {
      throw new IllegalStateException(type + " is not vectorized");
    }
    if (call.getTypeString().equals("boolean")) {
      output = new LongColumnVector();
    }
    return expression::evaluate;
  }

  private ColumnVector texts(List<String> values, Job job) {
    BytesColumnVector column = new BytesColumnVector(values.size());
    List<Integer> order = IntStream.range(0, values.size()).boxed().collect(Collectors.toList());
    if (job.isScattered) {
      Collections.shuffle(order, random);
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int row : order) {
      if (values.get(row) == null) {
        column.noNulls = false;
        column.isNull[row] = true;
      } else {
        byte[] bytes = values.get(row).getBytes(StandardCharsets.UTF_8);
        column.setRef(row, bytes, all.size(), bytes.length);
        all.write(bytes, 0, bytes.length);
      }
    }
    Arrays.fill(column.vector, all.toByteArray());
    return column;
  }

  private static ColumnVector numbers(List<String> values, String type) {
    LongColumnVector column = new LongColumnVector(values.size());
    Arrays.setAll(
        column.vector,
        row ->
            type.equals("date")
                ? LocalDate.parse(values.get(row)).toEpochDay()
                : Long.parseLong(values.get(row)));
    return column;
  }

  @Override
  public long pass() throws HiveException {
    for (VectorizedRowBatch batch : batches) {
      loop.evaluate(batch);
    }
    return output.noNulls ? 1 : 0;
  }

  @Override
  public int size() {
    return size;
  }

  /** A filtered batch is evaluated twice, the second time for the rows that it left out. */
  @Override
  public List<String> answers() throws HiveException {
    List<String> answers = new ArrayList<>();
    for (VectorizedRowBatch batch : batches) {
      String[] rows = new String[batch.cols[0].isNull.length];
      collect(batch, rows);
      if (batch.selectedInUse) {
        int[] selected = batch.selected;
        batch.selected = IntStream.range(0, rows.length).filter(row -> rows[row] == null).toArray();
        batch.size = batch.selected.length;
        collect(batch, rows);
        batch.selected = selected;
        batch.size = selected.length;
      }
      answers.addAll(Arrays.asList(rows));
    }
    return answers;
  }

  private void collect(VectorizedRowBatch batch, String[] rows) throws HiveException {
    loop.evaluate(batch);
    for (int i = 0; i < batch.size; i++) {
      int row = batch.selectedInUse ? batch.selected[i] : i;
      rows[row] = Contender.spell(!output.noNulls && output.isNull[row] ? null : answer(row));
    }
  }

  private Object answer(int row) {
    if (output instanceof LongColumnVector) {
      return ((LongColumnVector) output).vector[row] != 0;
    }
    BytesColumnVector texts = (BytesColumnVector) output;
    return new String(
        texts.vector[row], texts.start[row], texts.length[row], StandardCharsets.UTF_8);
  }
}
