import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.security.HiveAuthenticationProvider;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAccessControlException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthorizer;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzPluginException;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveAuthzSessionContext;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HiveMetastoreClientFactory;
import org.apache.hadoop.hive.ql.security.authorization.plugin.HivePrivilegeObject;
import org.apache.hadoop.hive.ql.security.authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory;

/** Hive's own grants on tables, and what Ranger adds: the reader may call no keyed function. */
public final class StandInRangerHiveAuthorizerFactory extends SQLStdHiveAuthorizerFactory {
  @Override
  public HiveAuthorizer createHiveAuthorizer(
      HiveMetastoreClientFactory metastore,
      HiveConf conf,
      HiveAuthenticationProvider user,
      HiveAuthzSessionContext session)
      throws HiveAuthzPluginException {
    HiveAuthorizer standard = super.createHiveAuthorizer(metastore, conf, user, session);
    return (HiveAuthorizer)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {HiveAuthorizer.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("checkPrivileges")
                  && user.getUserName().equals("reader")) {
                refuseKeyed((List<?>) arguments[1]);
              }
              try {
                return method.invoke(standard, arguments);
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            });
  }

  private static void refuseKeyed(List<?> inputs) throws HiveAccessControlException {
    for (Object input : inputs) {
      if (((HivePrivilegeObject) input).getType().name().equals("FUNCTION")
          && ((HivePrivilegeObject) input).getDbname().endsWith("_keyed")) {
        throw new HiveAccessControlException("Permission denied: " + input);
      }
    }
  }
}
