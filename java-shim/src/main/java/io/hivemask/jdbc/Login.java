package io.hivemask.jdbc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/** Logs this process in to Kerberos, for both the driver and the file system. */
final class Login {
  private Login() {}

  /** Uses the ticket cache when there is no keytab. Returns the principal. */
  static String kerberos(String principal, String keytab) throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("hadoop.security.authentication", "kerberos");
    UserGroupInformation.setConfiguration(configuration);
    if (!keytab.isEmpty()) {
      UserGroupInformation.loginUserFromKeytab(principal, keytab);
    }
    UserGroupInformation user = UserGroupInformation.getLoginUser();
    if (!user.hasKerberosCredentials()) {
      throw new IOException("there is no Kerberos ticket");
    }
    return user.getUserName();
  }
}
