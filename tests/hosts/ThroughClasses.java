import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.SerializationUtilities;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;

/**
 * Evaluates a JSON array of calls through Hive's own evaluator and vectorizer. A scalar function's
 * answer is its result by row and by batch; a table function's is its rows.
 */
public final class ThroughClasses {
  private static final TypeInfo STRING = TypeInfoFactory.stringTypeInfo;
  private static final List<String> COLUMN = Arrays.asList("v");
  private static final HiveConf CONF = new HiveConf();

  private ThroughClasses() {}

  public static void main(String[] arguments) throws Exception {
    SessionState.setCurrentSessionState(new SessionState(CONF));
    ObjectMapper json = new ObjectMapper();
    List<Object> answers = new ArrayList<>();
    for (JsonNode request : json.readTree(System.in)) {
      Object function = Class.forName(request.get("class").asText()).getConstructor().newInstance();
      List<ExprNodeDesc> inputs = new ArrayList<>();
      inputs.add(new ExprNodeColumnDesc(STRING, "v", "t", false));
      request
          .get("options")
          .forEach(option -> inputs.add(new ExprNodeConstantDesc(option.asText())));
      Text value =
          request.get("value").isNull() ? null : new Text(request.get("value").binaryValue());
      if (function instanceof GenericUDTF) {
        answers.add(Arrays.asList(rows((GenericUDTF) function, inputs, value)));
      } else {
        ExprNodeGenericFuncDesc call =
            ExprNodeGenericFuncDesc.newInstance((GenericUDF) function, inputs);
        answers.add(Arrays.asList(plain(byRow(call, value)), plain(byBatch(call, value))));
      }
    }
    json.writeValue(System.out, answers);
  }

  private static Object byRow(ExprNodeGenericFuncDesc call, Text value) throws Exception {
    String shipped = SerializationUtilities.serializeExpression(call);
    ExprNodeEvaluator<?> evaluator =
        ExprNodeEvaluatorFactory.get(SerializationUtilities.deserializeExpression(shipped));
    evaluator.initialize(struct(COLUMN, call.getChildren().get(0).getWritableObjectInspector()));
    return evaluator.evaluate(new Object[] {value});
  }

  private static Object byBatch(ExprNodeGenericFuncDesc call, Text value) throws Exception {
    GenericUDF function = call.getGenericUDF();
    FunctionRegistry.registerTemporaryUDF(function.getUdfName(), function.getClass());
    VectorizationContext context = new VectorizationContext("t", COLUMN, CONF);
    context.setInitialTypeInfos(Arrays.asList(STRING));
    VectorExpression expression = context.getVectorExpression(call);
    if (!expression.getClass().getName().startsWith("io.hivemask.")) {
      throw new IllegalStateException(call + " was vectorized as " + expression);
    }
    BytesColumnVector input = new BytesColumnVector();
    if (value == null) {
      input.fillWithNulls();
    } else {
      input.setRef(0, value.getBytes(), 0, value.getLength());
    }
    VectorizedRowBatch batch = new VectorizedRowBatch(2);
    batch.cols[0] = input;
    batch.cols[1] = VectorizedBatchUtil.createColumnVector(call.getTypeInfo());
    batch.size = 1;
    VectorExpression.doTransientInit(expression, CONF);
    expression.evaluate(batch);
    VectorExtractRow extractor = new VectorExtractRow();
    extractor.init(
        new TypeInfo[] {call.getTypeInfo()}, new int[] {expression.getOutputColumnNum()});
    Object[] result = new Object[1];
    extractor.extractRow(batch, 0, result);
    return result[0];
  }

  private static Object rows(GenericUDTF function, List<ExprNodeDesc> inputs, Text value)
      throws Exception {
    ObjectInspector[] inspectors =
        inputs.stream()
            .map(ExprNodeDesc::getWritableObjectInspector)
            .toArray(ObjectInspector[]::new);
    String[] names = new String[inspectors.length];
    Arrays.setAll(names, index -> "c" + index);
    function.initialize(struct(Arrays.asList(names), inspectors));
    List<Object> rows = new ArrayList<>();
    function.setCollector(
        row -> rows.add(Arrays.stream((Object[]) row).map(ThroughClasses::plain).toArray()));
    function.process(Arrays.copyOf(new Object[] {value}, inspectors.length));
    return rows;
  }

  private static StructObjectInspector struct(List<String> names, ObjectInspector... fields) {
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(fields));
  }

  private static Object plain(Object result) {
    if (result instanceof BooleanWritable) {
      return ((BooleanWritable) result).get();
    }
    return Objects.toString(result, null);
  }
}
