import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Makes a function and closes its class loader, as a session's end does. Then prints those classes
 * that can no longer be loaded. Arguments: the jar, the function's class, and the others.
 */
public final class ClosedLoader {
  public static void main(String[] arguments) throws Exception {
    URLClassLoader loader = new URLClassLoader(new URL[] {new File(arguments[0]).toURI().toURL()});
    loader.loadClass(arguments[1]).getConstructor().newInstance();
    loader.close();
    for (int i = 2; i < arguments.length; i++) {
      try {
        loader.loadClass(arguments[i]);
      } catch (ClassNotFoundException e) {
        System.out.println(arguments[i]);
      }
    }
  }
}
