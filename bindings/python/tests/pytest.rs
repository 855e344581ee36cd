//! Runs pytest on the package, with the module that Cargo has built for this test. So nothing is compiled twice.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;

use dihedra_test_support::python;
use dihedra_test_support::repository::repository;

#[test]
fn the_python_package_passes_its_tests() {
    let site = tempfile::tempdir().unwrap();
    let package = site.path().join("dihedra");
    fs::create_dir(&package).unwrap();
    for entry in fs::read_dir(repository("bindings/python/dihedra")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "py") {
            fs::copy(&path, package.join(path.file_name().unwrap())).unwrap();
        }
    }
    let built = (std::env::current_exe().unwrap()).with_file_name(format!("{DLL_PREFIX}_native{DLL_SUFFIX}"));
    fs::copy(
        built,
        package.join(if cfg!(windows) {
            "_native.pyd"
        } else {
            "_native.so"
        }),
    )
    .unwrap();

    let mut pytest = python();
    pytest.args(["-m", "pytest", "--quiet", "-p", "no:cacheprovider"]);
    pytest.arg(repository("bindings/python/tests"));
    pytest.current_dir(&site).env("PYTHONPATH", site.path());
    pytest.env(
        "MPLCONFIGDIR",
        concat!(env!("CARGO_TARGET_TMPDIR"), "/matplotlib"),
    );
    assert!(pytest.status().unwrap().success());
}
