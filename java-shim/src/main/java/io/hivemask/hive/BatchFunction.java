package io.hivemask.hive;

import io.hivemask.bridge.Entry;
import io.hivemask.bridge.Plan;
import io.hivemask.hadoop.HadoopHost;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.ArgumentType;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.InputExpressionType;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * A scalar function, a batch at a time. There is a generated subclass for each number of options.
 *
 * <p>The base class differs between Hive 2.3, 3.1 and 4.x. This one links to all three by calling
 * only the constructor that they share, and by defining what any of them leaves abstract.
 */
public abstract class BatchFunction extends VectorExpression {
  private static final long serialVersionUID = 1L;

  /** From 4.0 on these two are the truth, because window functions rewrite them. */
  private static final Field INPUT_COLUMNS = publicFieldOrNull("inputColumnNum");

  private static final Field OUTPUT_COLUMN = publicFieldOrNull("outputColumnNum");

  /** Before 3.0 an expression cannot tell BOOLEAN from BIGINT, so it takes only text. */
  private static final boolean KNOWS_TYPES =
      Arrays.stream(VectorExpression.class.getMethods())
          .anyMatch(method -> method.getName().equals("getInputTypeInfos"));

  private int[] inputColumns = {};
  private int outputColumn = -1;
  private Plan plan;
  private transient ColumnEvaluator evaluator;

  static {
    Helpers.loadWhileTheJarIsOpen();
  }

  protected abstract Entry entry();

  protected abstract int optionCount();

  /** Called by the constructor that Hive uses while it compiles a query. */
  protected final void compile(int[] inputs, int output, Object... constants) {
    inputColumns = inputs;
    outputColumn = output;
    if (OUTPUT_COLUMN != null) {
      try {
        int[] padded = {-1, -1, -1};
        System.arraycopy(inputs, 0, padded, 0, inputs.length);
        INPUT_COLUMNS.set(this, padded);
        OUTPUT_COLUMN.setInt(this, output);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    String[] options = Arrays.stream(constants).map(BatchFunction::text).toArray(String[]::new);
    plan = HadoopHost.plan(entry(), options);
  }

  @Override
  public void evaluate(VectorizedRowBatch batch) throws HiveException {
    if (batch.size == 0) {
      return;
    }
    if (childExpressions != null) {
      evaluateChildren(batch);
    }
    if (evaluator == null) {
      evaluator = new ColumnEvaluator(plan, inputTypes(), inputColumns());
      outputColumn = getOutputColumnNum();
    }
    apply(evaluator, batch);
  }

  void apply(ColumnEvaluator function, VectorizedRowBatch batch) throws HiveException {
    function.evaluate(batch, batch.cols[outputColumn]);
  }

  VectorExpressionDescriptor.Mode mode() {
    return VectorExpressionDescriptor.Mode.PROJECTION;
  }

  @Override
  public VectorExpressionDescriptor.Descriptor getDescriptor() {
    // No call has no arguments, so that declines it.
    int count = declinesShortDecimals() ? 0 : entry().inputs + optionCount();
    VectorExpressionDescriptor.Builder builder =
        new VectorExpressionDescriptor.Builder().setMode(mode()).setNumArguments(count);
    for (int i = 0; i < count; i++) {
      boolean isColumn = i < entry().inputs;
      builder.setArgumentType(
          i, isColumn && !KNOWS_TYPES ? ArgumentType.STRING_FAMILY : ArgumentType.ALL_FAMILY);
      builder.setInputExpressionType(
          i, isColumn ? InputExpressionType.COLUMN : InputExpressionType.SCALAR);
    }
    return builder.build();
  }

  @Override
  public int getOutputColumnNum() {
    return OUTPUT_COLUMN == null ? outputColumn : (int) read(OUTPUT_COLUMN);
  }

  /** For Hive 2.3. */
  public int getOutputColumn() {
    return outputColumn;
  }

  /** For Hive 2.3. */
  public String getOutputType() {
    return entry().isBoolean() ? "boolean" : "string";
  }

  @Override
  public String vectorExpressionParameters() {
    return entry().name + ", cols " + Arrays.toString(inputColumns());
  }

  /**
   * Hive first offers a call with short DECIMALs as bare digits, and no family of types leaves
   * those out. There it would hand over the constant 0.1 as 10, and take the result in that form
   * too.
   */
  private boolean declinesShortDecimals() {
    return (optionCount() > 0 || entry().keepsType())
        && Arrays.stream(new Throwable().getStackTrace())
            .limit(4)
            .anyMatch(frame -> frame.getMethodName().contains("Decimal64"));
  }

  private int[] inputColumns() {
    return INPUT_COLUMNS == null
        ? inputColumns
        : Arrays.copyOf((int[]) read(INPUT_COLUMNS), inputColumns.length);
  }

  private TypeInfo[] inputTypes() {
    TypeInfo[] types = new TypeInfo[inputColumns.length];
    Arrays.setAll(
        types, i -> KNOWS_TYPES ? getInputTypeInfos()[i] : TypeInfoFactory.stringTypeInfo);
    return types;
  }

  private Object read(Field field) {
    try {
      return field.get(this);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String text(Object constant) {
    if (constant instanceof byte[]) {
      return new String((byte[]) constant, StandardCharsets.UTF_8);
    }
    return constant instanceof HiveChar
        ? ((HiveChar) constant).getStrippedValue()
        : constant.toString();
  }

  private static Field publicFieldOrNull(String name) {
    try {
      return VectorExpression.class.getField(name);
    } catch (NoSuchFieldException e) {
      return null;
    }
  }
}
