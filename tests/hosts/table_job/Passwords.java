import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/** Asks one user for a password, and lets all others in. */
public final class Passwords implements PasswdAuthenticationProvider {
  @Override
  public void Authenticate(String user, String password) throws AuthenticationException {
    if (user.equals("guarded") && !password.equals("a b+%20")) {
      throw new AuthenticationException("wrong password");
    }
  }
}
