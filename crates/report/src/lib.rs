//! HTML pages. Each stands alone: it has its stylesheet inside, no script, and makes no request.

mod layout;
mod site;

pub use site::{check_pages, site_pages};
