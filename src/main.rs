#[global_allocator]
static ALLOCATOR: recre::Mimalloc = recre::Mimalloc;

fn main() -> std::process::ExitCode {
    recre::command()
}
