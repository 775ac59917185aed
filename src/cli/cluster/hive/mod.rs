//! The way to HiveServer2 and the cluster's files, which every command here shares.

mod causes;
mod condition;
mod connection;
mod diagnosis;
mod files;
mod functions;
mod helper;
mod home;
mod java;
pub mod location;
mod permissions;
mod select;
mod session;
pub mod sql;
mod table;
mod types;
mod watch;

pub use condition::Condition;
pub use connection::Connection;
pub use files::Files;
pub use functions::{
    Callable, FunctionDatabases, create_function, described_class, server_functions,
};
pub use home::{Home, Jar, file_user, read_text};
pub use select::{Leaf, SelectList, Selected};
pub use session::{Rows, Session};
pub use sql::TableName;
pub use table::{Column, Format, Kind, Table};
pub use types::HiveType;
