use std::{env, io, process::ExitCode};

fn main() -> ExitCode {
    // The OpenXR loader prints a page of errors when there is no runtime. Ours says what to do.
    if env::var_os("XR_LOADER_DEBUG").is_none() {
        // SAFETY: no other thread has started.
        unsafe { env::set_var("XR_LOADER_DEBUG", "none") };
    }
    match morphospace::cli::run() {
        Err(error) if !reader_has_left(&error) => {
            eprintln!("error: {error}");
            error.chain().skip(1).for_each(|cause| eprintln!("  {cause}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// As when the output is piped into `head`.
fn reader_has_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
}
