//! The Flume interceptor's settings.
