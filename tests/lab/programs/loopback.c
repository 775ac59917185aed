/* Preloaded into the lab's servers. Tez and YARN listen on every address, and advertise the
 * machine's name, with no setting to say otherwise; these servers run anyone's SQL unasked. */
#define _GNU_SOURCE
#include <netinet/in.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int socket, __CONST_SOCKADDR_ARG given, socklen_t length) {
  const struct sockaddr *address = given.__sockaddr__;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
  if (address->sa_family == AF_INET && given.__sockaddr_in__->sin_addr.s_addr == INADDR_ANY) {
    v4 = *given.__sockaddr_in__;
    v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    address = (const struct sockaddr *)&v4;
  } else if (address->sa_family == AF_INET6 &&
             IN6_IS_ADDR_UNSPECIFIED(&given.__sockaddr_in6__->sin6_addr)) {
    v6 = *given.__sockaddr_in6__;
    v6.sin6_addr = in6addr_loopback;
    address = (const struct sockaddr *)&v6;
  }
  return (int)syscall(SYS_bind, socket, address, length);
}

int gethostname(char *name, size_t size) {
  snprintf(name, size, "localhost");
  return 0;
}
