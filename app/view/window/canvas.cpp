#include <krene/app/view/window/canvas.hpp>

#include <vtkCubeSource.h>
#include <vtkLightKit.h>
#include <vtkOutlineSource.h>
#include <vtkPointData.h>
#include <vtkPointGaussianMapper.h>
#include <vtkProperty.h>
#include <vtkShaderProperty.h>
#include <vtkTextProperty.h>
#include <vtkTexture.h>
#include <vtkTriangleMeshPointNormals.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVersionMacros.h>

namespace krene::app {
namespace {

constexpr const char* disc_shader = R"(//VTK::Color::Impl
    float off_center = dot(offsetVCVSOutput.xy, offsetVCVSOutput.xy);
    if (off_center > 1.0) { discard; }
)";

constexpr const char* ball_shading = R"(
    float light = 0.4 + 0.7 * max(dot(vec3(offsetVCVSOutput.xy, sqrt(1.0 - off_center)), vec3(-0.35, 0.5, 0.8)), 0.0);
    ambientColor *= light;
    diffuseColor *= light;
)";

/// Deep water is dark, and its rim is bright.
constexpr const char* metaball_shader = R"(
    float field = 4.0 * texture(field_0, tcoordVCVSOutput).r;
    if (field < 1.0) { discard; }
    gl_FragData[0] = vec4(mix(vec3(0.7, 0.92, 1.0), vec3(0.13, 0.48, 0.88), smoothstep(1.0, 1.6, field)), 1.0);
)";

Triple color_of(Look look) {
    switch (look) {
    case Look::bodies:
        return {0.98, 0.74, 0.2};
    case Look::surface:
        return {0.22, 0.58, 0.95};
    case Look::rods:
        return {1, 0.62, 0.25};
    default:
        return {0.5, 0.55, 0.64};
    }
}

bool has_fields(Look look) {
    return look == Look::particles || look == Look::birds || look == Look::soft_body || look == Look::rods;
}

void feed(vtkActor& actor, vtkPolyData* polygons) {
    static_cast<vtkPolyDataMapper*>(actor.GetMapper())->SetInputData(polygons);
}

/// A fluid's surface has no creases, which makes its normals far cheaper.
Polygons smoothed(const Polygons& triangles) {
    if (triangles->GetNumberOfPolys() == 0) {
        return triangles;
    }
    const vtkNew<vtkTriangleMeshPointNormals> normals;
    normals->SetInputData(triangles);
    normals->Update();
    return normals->GetOutput();
}

} // namespace

Canvas::Canvas() {
    window_->SetOwnContext(0);
    window_->SetIsCurrent(true);
    window_->SetFrameBlitModeToBlitToCurrent();
    window_->SetMultiSamples(4);
    window_->AddRenderer(renderer_);
    renderer_->GradientBackgroundOn();
    renderer_->SetBackground(0.035, 0.04, 0.065);
    renderer_->SetBackground2(0.09, 0.11, 0.17);
}

Canvas::~Canvas() {
    window_->Finalize();
}

void Canvas::resize(int width, int height) {
    window_->SetSize(std::max(width, 16), std::max(height, 16));
}

vtkSmartPointer<vtkActor> Canvas::add_actor(const Triple& color) {
    auto actor = vtkSmartPointer<vtkActor>::New();
    actor->SetMapper(vtkSmartPointer<vtkPolyDataMapper>::New());
    actor->GetProperty()->SetColor(color[0], color[1], color[2]);
    feed(*actor, Polygons::New());
    renderer_->AddActor(actor);
    return actor;
}

vtkSmartPointer<vtkActor> Canvas::add_balls(const Triple& color, double radius, bool is_flat) {
    const vtkNew<vtkPointGaussianMapper> mapper;
    mapper->SetScaleFactor(radius);
#if VTK_MINOR_VERSION < 3
    mapper->SetTriangleScale(1);
#else
    mapper->SetBoundScale(1);
#endif
    mapper->EmissiveOff();
    mapper->SetSplatShaderCode((std::string(disc_shader) + (is_flat ? "" : ball_shading)).c_str());
    auto actor = add_actor(color);
    actor->SetMapper(mapper);
    actor->ForceOpaqueOn();
    return actor;
}

Canvas::Sprite Canvas::add_sprite(const Picture& picture, Look look) {
    const bool is_flat = picture.dimensions == 2;
    const bool is_tank = look == Look::bodies && picture.has_hollow_body;
    Sprite sprite{look == Look::particles ? add_balls({}, (is_flat ? 0.75 : 0.62) * picture.grain, is_flat)
                                          : add_actor(is_tank ? Triple{0.2, 0.22, 0.28} : color_of(look)),
                  vtkSmartPointer<vtkTextActor>::New()};
    sprite.actor->GetMapper()->SetLookupTable(palette_.table());
    sprite.actor->GetMapper()->UseLookupTableScalarRangeOn();
    vtkProperty& finish = *sprite.actor->GetProperty();
    finish.SetLighting(!is_flat);
    finish.SetAmbient(look == Look::birds ? 0.55 : 0.25);
    finish.SetDiffuse(look == Look::birds ? 0.45 : 0.85);
    finish.SetSpecular(look == Look::surface ? 0.8 : 0);
    finish.SetSpecularColor(1, 1, 1);
    finish.SetSpecularPower(60);
    finish.SetLineWidth(look == Look::rods ? 8 : 2);
    finish.SetFrontfaceCulling(is_tank && !is_flat ? 1 : 0);
    if (is_flat && !has_fields(look)) { // Behind what moves, and a tank behind all.
        sprite.actor->SetPosition(0, 0, (is_tank ? -0.02 : -0.01) * size_of(picture).norm());
    }

    sprite.label->GetPositionCoordinate()->SetCoordinateSystemToWorld();
    sprite.label->GetTextProperty()->SetFontSize(20);
    sprite.label->GetTextProperty()->SetJustificationToCentered();
    sprite.label->GetTextProperty()->SetColor(0.8, 0.84, 0.9);
    renderer_->AddViewProp(sprite.label);
    return sprite;
}

void Canvas::add_walls(const Picture& picture) {
    const Point size = size_of(picture);
    const vtkNew<vtkOutlineSource> edges;
    edges->SetBounds(0, size[0], 0, size[1], 0, size[2]);
    const auto outline = add_actor({0.3, 0.35, 0.45});
    outline->GetMapper()->SetInputConnection(edges->GetOutputPort());
    outline->GetProperty()->LightingOff();
    if (picture.dimensions == 3) {
        Point low = Point::Zero();
        Point high = size;
        low[picture.up] = -0.012 * size.norm();
        high[picture.up] = -0.002 * size.norm();
        const vtkNew<vtkCubeSource> slab;
        slab->SetBounds(low[0], high[0], low[1], high[1], low[2], high[2]);
        add_actor({0.15, 0.17, 0.23})->GetMapper()->SetInputConnection(slab->GetOutputPort());
    }
}

void Canvas::build(const Picture& picture) {
    for (const Layer& layer : picture.layers) {
        sprites_.push_back(add_sprite(picture, layer.look));
    }
    if (picture.has_walls) {
        add_walls(picture);
    }
    const vtkNew<vtkLightKit> lights;
    lights->SetKeyLightIntensity(1);
    lights->AddLightsToRenderer(renderer_);
    target_ = add_balls({1, 0.3, 0.35}, 0.015 * size_of(picture).norm(), false);

    const vtkNew<vtkTexture> texture;
    texture->SetInputData(metaball_field_);
    texture->InterpolateOn();
    metaballs_ = add_actor({1, 1, 1});
    metaballs_->GetProperty()->SetTexture("field_0", texture);
    metaballs_->GetShaderProperty()->AddFragmentShaderReplacement("//VTK::TCoord::Impl", true, metaball_shader, false);
    metaballs_->ForceOpaqueOn();
    viewpoint_.frame(picture);
}

void Canvas::show(const Picture& picture) {
    if (sprites_.empty()) {
        build(picture);
    }
    palette_.fit(picture);
    const Point origin = origin_of(picture);
    for (std::size_t k = 0; k < sprites_.size(); ++k) {
        const auto& [look, frame, offset, label, label_at] = picture.layers.at(k);
        const Point shift = point_of(offset) - origin;
        const bool is_hidden = look == Look::particles && picture.hides_particles;
        const std::vector<float> colors =
            has_fields(look) && !is_hidden ? palette_.values(frame) : std::vector<float>();
        feed(*sprites_[k].actor, is_hidden                 ? Polygons::New()
                                 : look == Look::particles ? points_of(frame, shift, colors)
                                 : look == Look::birds     ? birds_of(picture, frame, shift, colors)
                                 : look == Look::surface   ? smoothed(skin_of(frame, shift, colors, false))
                                                           : skin_of(frame, shift, colors, picture.dimensions == 3));
        const Point place = point_of(label_at) - origin;
        sprites_[k].label->SetInput(label.c_str());
        sprites_[k].label->SetVisibility(label.empty() ? 0 : 1);
        sprites_[k].label->GetPositionCoordinate()->SetValue(place.data());
    }
    const std::vector<double> target =
        picture.target ? std::vector(picture.target->begin(), picture.target->end()) : std::vector<double>();
    feed(*target_, points_of({0, {"points", 3, target}, {}}, -origin, {}));
    const bool has_metaballs = picture.metaballs && !picture.metaballs->tiles.empty();
    metaballs_->SetVisibility(has_metaballs ? 1 : 0);
    if (has_metaballs) {
        feed(*metaballs_, tiles_of(*picture.metaballs, -origin, *metaball_field_));
    }
}

void Canvas::render() {
    window_->Render();
}

vtkSmartPointer<vtkImageData> Canvas::pixels() {
    const int* size = window_->GetSize();
    const vtkNew<vtkUnsignedCharArray> colors;
    window_->GetPixelData(0, 0, size[0] - 1, size[1] - 1, 1, colors, 0);
    auto image = vtkSmartPointer<vtkImageData>::New();
    image->SetDimensions(size[0], size[1], 1);
    image->GetPointData()->SetScalars(colors);
    return image;
}

} // namespace krene::app
