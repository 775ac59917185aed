mod every_kind;
mod text;
mod tickets;
mod values;
