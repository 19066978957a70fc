use std::{env, path::Path};

fn main() {
    for built_in in ["config", "fonts", "shaders"] {
        println!("cargo::rerun-if-changed={built_in}");
    }
    link_debian_shaderc();
}

/// Debian's `libshaderc_combined.a` leaves out the libraries that it is meant to combine.
fn link_debian_shaderc() {
    let architecture = env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default();
    let folder = format!("/usr/lib/{architecture}-linux-gnu");
    let is_installed = |name: &str| Path::new(&format!("{folder}/lib{name}.a")).exists();
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux")
        || !is_installed("shaderc_combined")
    {
        return;
    }
    let parts = "glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent SPIRV \
                 SPIRV-Tools-opt SPIRV-Tools";
    println!("cargo::rustc-link-search=native={folder}");
    for name in parts.split_whitespace().filter(|name| is_installed(name)) {
        println!("cargo::rustc-link-lib=static:-bundle={name}");
    }
    println!("cargo::rustc-link-lib=stdc++");
}
