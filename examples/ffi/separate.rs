//! Separates three generated signals from their mixtures, through libica's C ABI alone.
//!
//!     rustc --edition 2021 -L "$(pkg-config --variable=libdir ica)" separate.rs && ./separate

use std::ffi::{c_char, c_int, c_void, CStr};
use std::ptr::{null, null_mut};

const ICA_FLOAT64: c_int = 2;

#[repr(C)]
struct Matrix {
    data: *const c_void,
    rows: i64,
    cols: i64,
    row_stride: i64,
    col_stride: i64,
    element: c_int,
}

type Handle = *mut c_void;
type View = *const Matrix;

#[link(name = "ica")]
extern "C" {
    fn ica_ctx_new() -> Handle;
    fn ica_ctx_free(ctx: Handle);
    fn ica_ctx_message(ctx: Handle) -> *const c_char;
    fn ica_data_new(ctx: Handle, x: View, y: View, weights: View, out: *mut Handle) -> c_int;
    fn ica_data_free(data: Handle);
    fn ica_fastica(ctx: Handle, data: Handle, base: Handle, out: *mut Handle) -> c_int;
    fn ica_transform(ctx: Handle, model: Handle, cluster: i64, x: View, y: View, s: View) -> c_int;
    fn ica_model_free(model: Handle);
}

/// A handle that is freed when it goes out of scope. Every `_free` accepts NULL.
struct Owned(Handle, unsafe extern "C" fn(Handle));

impl Drop for Owned {
    fn drop(&mut self) {
        unsafe { (self.1)(self.0) }
    }
}

fn view<const N: usize>(first: *const [f64; N], rows: usize) -> Matrix {
    Matrix {
        data: first.cast(),
        rows: rows as i64,
        cols: N as i64,
        row_stride: N as i64,
        col_stride: 1,
        element: ICA_FLOAT64,
    }
}

fn separate<const N: usize>(mixed: &[[f64; N]]) -> Result<Vec<[f64; N]>, String> {
    let mut sources = vec![[0.0; N]; mixed.len()];
    let x = view(mixed.as_ptr(), mixed.len());
    let result = view(sources.as_mut_ptr(), mixed.len());
    // SAFETY: both views outlive the handles, and only `result` is written.
    unsafe {
        let ctx = Owned(ica_ctx_new(), ica_ctx_free);
        let mut data = Owned(null_mut(), ica_data_free);
        let mut model = Owned(null_mut(), ica_model_free);
        if ica_data_new(ctx.0, &x, null(), null(), &mut data.0) != 0
            || ica_fastica(ctx.0, data.0, null_mut(), &mut model.0) != 0
            || ica_transform(ctx.0, model.0, 0, &x, null(), &result) != 0
        {
            let message = CStr::from_ptr(ica_ctx_message(ctx.0));
            return Err(message.to_string_lossy().into_owned());
        }
    }
    Ok(sources)
}

/// The correlation of a signal with a source, which has mean 0 and variance 1.
fn correlation(signal: &[f64], source: impl Iterator<Item = f64>) -> f64 {
    let rows = signal.len() as f64;
    let mean = signal.iter().sum::<f64>() / rows;
    let variance = signal.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / rows;
    signal.iter().zip(source).map(|(v, s)| v * s).sum::<f64>() / rows / variance.sqrt()
}

fn main() -> Result<(), String> {
    let signals: Vec<[f64; 3]> = (0..5000)
        .map(|row| f64::from(row) / 50.0)
        .map(|t| [(2.0 * t).sin(), (3.3 * t).sin().signum(), (0.7 * t).fract()])
        .collect();
    let mut mixed: Vec<[f64; 3]> = signals
        .iter()
        .map(|[a, b, c]| [a + b + c, 0.5 * a + 2.0 * b + c, 1.5 * a + b + 2.0 * c])
        .collect();

    let sources = separate(&mixed)?;
    for (index, name) in ["sine", "square", "saw"].iter().enumerate() {
        let signal: Vec<f64> = signals.iter().map(|row| row[index]).collect();
        let best = (0..3)
            .map(|component| correlation(&signal, sources.iter().map(|row| row[component])).abs())
            .fold(0.0, f64::max);
        println!("{name:6} {best:.4}");
    }

    mixed[1][2] = f64::NAN;
    println!("With a missing value: {}", separate(&mixed).unwrap_err());
    Ok(())
}
