//! A safe wrapper around one call: `PKG_CONFIG_PATH=<prefix>/lib/pkgconfig cargo run`
use std::ffi::{c_char, c_int, c_void, CStr};
use std::ptr;

#[link(name = "n4m_metrics")]
extern "C" {
    fn n4m_context_create(ctx: *mut *mut c_void) -> c_int;
    fn n4m_context_destroy(ctx: *mut c_void);
    fn n4m_context_last_error(ctx: *const c_void) -> *const c_char;
    fn n4m_preflight_adjusted_rand_index(
        ctx: *mut c_void,
        labels_a: *const i64,
        labels_b: *const i64,
        n: i64,
        ari: *mut f64,
    ) -> c_int;
}

struct Context(*mut c_void);

impl Context {
    fn new() -> Result<Self, String> {
        let mut ctx = ptr::null_mut();
        // SAFETY: the call only writes `ctx`.
        match unsafe { n4m_context_create(&mut ctx) } {
            0 => Ok(Self(ctx)),
            _ => Err("out of memory".into()),
        }
    }

    fn adjusted_rand_index(&mut self, a: &[i64], b: &[i64]) -> Result<f64, String> {
        if a.len() != b.len() {
            return Err(format!("the lengths differ: {} and {}", a.len(), b.len()));
        }
        let (n, mut ari) = (a.len() as i64, 0.0);
        // SAFETY: both slices hold n labels, and the message is copied before the next call.
        unsafe {
            match n4m_preflight_adjusted_rand_index(self.0, a.as_ptr(), b.as_ptr(), n, &mut ari) {
                0 => Ok(ari),
                _ => Err(CStr::from_ptr(n4m_context_last_error(self.0))
                    .to_string_lossy()
                    .into()),
            }
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the context.
        unsafe { n4m_context_destroy(self.0) }
    }
}

fn main() -> Result<(), String> {
    let ari = Context::new()?.adjusted_rand_index(&[0, 0, 0, 1, 1, 1], &[1, 1, 2, 2, 2, 3])?;
    println!("ARI {ari:.6}");
    Ok(())
}
