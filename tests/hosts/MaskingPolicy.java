import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizerFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;

/** Allows everything, and masks each column named phone through the hook that Ranger uses. */
public final class MaskingPolicy implements HiveAuthorizerFactory {
  @Override
  @SuppressWarnings("unchecked")
  public HiveAuthorizer createHiveAuthorizer(
      HiveMetastoreClientFactory metastore,
      HiveConf conf,
      HiveAuthenticationProvider user,
      HiveAuthzSessionContext session) {
    return (HiveAuthorizer)
        java.lang.reflect.Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class},
            (proxy, method, arguments) -> {
              switch (method.getName()) {
                case "needTransform":
                  return true;
                case "applyRowFilterAndColumnMasking":
                  return mask((List<HivePrivilegeObject>) arguments[1]);
                case "filterListCmdObjects":
                  return arguments[0];
                default:
                  return null;
              }
            });
  }

  private static List<HivePrivilegeObject> mask(List<HivePrivilegeObject> tables) {
    for (HivePrivilegeObject table : tables) {
      table.setCellValueTransformers(
          table.getColumns().stream()
              .map(column -> column.equals("phone") ? "hivemask.mask_phone(phone)" : column)
              .collect(Collectors.toList()));
    }
    return tables;
  }
}
