package peers;

import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONArray;
import com.alibaba.fastjson2.JSONObject;
import com.alibaba.fastjson2.JSONReader;
import java.util.Map;

/** Parses with fastjson2, changes the tree, and writes it. */
public final class Fastjson2Mask extends JsonMask {
  @Override
  byte[] rewrite(byte[] json, int length) {
    try (JSONReader reader = JSONReader.of(json, 0, length)) {
      Object tree = reader.readAny();
      walk(tree);
      return JSON.toJSONBytes(tree);
    }
  }

  private static void walk(Object node) {
    if (node instanceof JSONArray) {
      ((JSONArray) node).forEach(Fastjson2Mask::walk);
    } else if (node instanceof JSONObject) {
      for (Map.Entry<String, Object> member : ((JSONObject) node).entrySet()) {
        if (hasRule(member.getKey())) {
          member.setValue(mask(member.getKey(), member.getValue().toString()));
        } else {
          walk(member.getValue());
        }
      }
    }
  }
}
