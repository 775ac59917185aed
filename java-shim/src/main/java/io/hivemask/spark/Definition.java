package io.hivemask.spark;

import io.hivemask.bridge.Entry;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Plan;
import io.hivemask.bridge.Signature;
import io.hivemask.hadoop.HadoopHost;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;

/** A function of the registry, as Spark is told of it. */
final class Definition {
  private static final String KEYED_SETTING = "spark.hivemask.keyed";

  final Entry entry;
  private final boolean isKeyed;
  private final String summary;
  private final String details;

  Definition(Entry entry, boolean isKeyed, String summary, String details) {
    this.entry = entry;
    this.isKeyed = isKeyed;
    this.summary = summary;
    this.details = details;
  }

  /** Null if there is none. */
  static Definition named(String name) {
    return Arrays.stream(Definitions.ALL)
        .filter(each -> each.entry.name.equalsIgnoreCase(name))
        .findAny()
        .orElse(null);
  }

  @SuppressWarnings("deprecation") // The other constructors differ between releases.
  ExpressionInfo help() {
    String usage = isAllowed() ? summary : summary + " " + refusal();
    return new ExpressionInfo(Extensions.class.getName(), null, entry.name, usage, "\n" + details);
  }

  /** Checks a call, and reads its keys and databases once. */
  Expression compile(List<Expression> arguments) {
    if (!isAllowed()) {
      throw new HivemaskException("hivemask: " + entry.name + " is keyed. " + refusal());
    }
    // Stored tokens were made from what a Hive function sees. A number's own type is safe to show.
    boolean keepsDecimal =
        entry.keepsType()
            && !arguments.isEmpty()
            && arguments.get(0).dataType() instanceof DecimalType;
    boolean hidesScales = Release.HIDES_SCALES && !keepsDecimal;
    String[] types = typeNames(arguments, hidesScales);
    String[] constants = new String[types.length];
    for (int i = entry.inputs; i < constants.length; i++) {
      constants[i] = constantOrNull(arguments.get(i));
    }
    Signature signature = new Signature(entry.name, types, constants);
    String[] options = Arrays.copyOfRange(constants, entry.inputs, constants.length);
    Plan plan = HadoopHost.plan(entry, options, Arrays.copyOf(types, entry.inputs));
    return expression(plan, signature, arguments, hidesScales);
  }

  /** For a call that has compiled as a Hive function. */
  Expression adopt(Plan plan, List<Expression> arguments) {
    String[] constants = new String[arguments.size()];
    System.arraycopy(plan.options(), 0, constants, entry.inputs, constants.length - entry.inputs);
    String[] types = typeNames(arguments, Release.HIDES_SCALES);
    Signature signature = new Signature(entry.name, types, constants);
    return expression(plan, signature, arguments, Release.HIDES_SCALES);
  }

  private Expression expression(
      Plan plan, Signature signature, List<Expression> arguments, boolean hidesScales) {
    boolean isTable = entry.isTable();
    DataType[] inputs =
        arguments.stream().limit(entry.inputs).map(Expression::dataType).toArray(DataType[]::new);
    DataType result = isTable ? rowsOf(signature.columns) : SparkType.named(signature.type, inputs);
    Expression call =
        new CallExpression(new TypedPlan(plan, inputs, result, hidesScales), Scala.seq(arguments));
    return isTable ? new Inline(call) : call;
  }

  private static DataType rowsOf(String[] columns) {
    StructType row = new StructType();
    for (String column : columns) {
      // As Hive names them.
      row = row.add(column.toLowerCase(Locale.ROOT), DataTypes.StringType);
    }
    return DataTypes.createArrayType(row, false);
  }

  private static String[] typeNames(List<Expression> arguments, boolean hidesScales) {
    return arguments.stream()
        .map(each -> SparkType.name(each.dataType(), hidesScales))
        .toArray(String[]::new);
  }

  private static String constantOrNull(Expression argument) {
    Object value = argument.foldable() ? argument.eval(null) : null;
    if (value instanceof Decimal) {
      return ((Decimal) value).toJavaBigDecimal().stripTrailingZeros().toPlainString();
    }
    return value instanceof byte[]
        ? new String((byte[]) value, StandardCharsets.UTF_8)
        : Objects.toString(value, null);
  }

  /** No session can change the application's own settings. */
  private boolean isAllowed() {
    return !isKeyed || SparkEnv.get().conf().get(KEYED_SETTING, "").trim().equalsIgnoreCase("true");
  }

  private static String refusal() {
    return "To call it, start Spark with --conf " + KEYED_SETTING + "=true.";
  }
}
