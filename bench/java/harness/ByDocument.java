package harness;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.io.Text;

/** A table function. */
final class ByDocument implements Contender {
  private final GenericUDTF function;
  private final Object[][] documents;
  private long sum;

  @SuppressWarnings("deprecation") // The overload that Spark calls too.
  ByDocument(Class<?> udtf, List<String> options, List<String> texts) throws Exception {
    documents = texts.stream().map(text -> new Object[] {new Text(text)}).toArray(Object[][]::new);
    function = (GenericUDTF) udtf.getConstructor().newInstance();
    function.initialize(Calls.inspectors("string", options));
  }

  @Override
  public long pass() throws HiveException {
    function.setCollector(row -> sum += ((Text) ((Object[]) row)[0]).getLength());
    processAll();
    return sum;
  }

  @Override
  public int size() {
    return documents.length;
  }

  @Override
  public List<String> answers() throws HiveException {
    List<String> answers = new ArrayList<>();
    function.setCollector(
        row ->
            answers.add(
                Arrays.stream((Object[]) row)
                    .map(Contender::spell)
                    .collect(Collectors.joining("\t"))));
    processAll();
    return answers;
  }

  private void processAll() throws HiveException {
    for (Object[] document : documents) {
      function.process(document);
    }
  }
}
